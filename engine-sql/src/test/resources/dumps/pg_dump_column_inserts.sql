--
-- PostgreSQL database dump
--

\restrict fexzF0AXjPCeiZ5KRiB6yD5MAp01rSe1beDSiOrRHyZLlcIc40iyjCpDWt1Xxy6

-- Dumped from database version 15.18 (Debian 15.18-0+deb12u1)
-- Dumped by pg_dump version 15.18 (Debian 15.18-0+deb12u1)

SET statement_timeout = 0;
SET lock_timeout = 0;
SET idle_in_transaction_session_timeout = 0;
SET client_encoding = 'UTF8';
SET standard_conforming_strings = on;
SELECT pg_catalog.set_config('search_path', '', false);
SET check_function_bodies = false;
SET xmloption = content;
SET client_min_messages = warning;
SET row_security = off;

ALTER TABLE IF EXISTS ONLY public.track DROP CONSTRAINT IF EXISTS track_album;
ALTER TABLE IF EXISTS ONLY public."Album" DROP CONSTRAINT IF EXISTS "Album_artist_id_fkey";
DROP INDEX IF EXISTS public.track_pattern_idx;
DROP INDEX IF EXISTS public.track_name_idx;
DROP INDEX IF EXISTS public.track_album_idx;
DROP INDEX IF EXISTS public.invoice_email_idx;
ALTER TABLE IF EXISTS ONLY public.track DROP CONSTRAINT IF EXISTS track_pkey;
ALTER TABLE IF EXISTS ONLY public.invoice DROP CONSTRAINT IF EXISTS invoice_pkey;
ALTER TABLE IF EXISTS ONLY public.artist DROP CONSTRAINT IF EXISTS artist_pkey;
ALTER TABLE IF EXISTS ONLY public.artist DROP CONSTRAINT IF EXISTS artist_name_key;
ALTER TABLE IF EXISTS ONLY public."Album" DROP CONSTRAINT IF EXISTS "Album_title_artist_id_key";
ALTER TABLE IF EXISTS ONLY public."Album" DROP CONSTRAINT IF EXISTS "Album_pkey";
ALTER TABLE IF EXISTS public.artist ALTER COLUMN artist_id DROP DEFAULT;
DROP VIEW IF EXISTS public.yearly;
DROP TABLE IF EXISTS public.nothing;
DROP TABLE IF EXISTS public.invoice;
DROP SEQUENCE IF EXISTS public.invoice_numbers;
DROP SEQUENCE IF EXISTS public.artist_artist_id_seq;
DROP VIEW IF EXISTS public.album_prices;
DROP TABLE IF EXISTS public.track;
DROP TABLE IF EXISTS public.artist;
DROP TABLE IF EXISTS public."Album";
SET default_tablespace = '';

SET default_table_access_method = heap;

--
-- Name: Album; Type: TABLE; Schema: public; Owner: postgres
--

CREATE TABLE public."Album" (
    "AlbumId" integer NOT NULL,
    title character varying(160) NOT NULL,
    artist_id integer NOT NULL,
    released date DEFAULT CURRENT_DATE
);


ALTER TABLE public."Album" OWNER TO postgres;

--
-- Name: Album_AlbumId_seq; Type: SEQUENCE; Schema: public; Owner: postgres
--

ALTER TABLE public."Album" ALTER COLUMN "AlbumId" ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME public."Album_AlbumId_seq"
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);


--
-- Name: artist; Type: TABLE; Schema: public; Owner: postgres
--

CREATE TABLE public.artist (
    artist_id integer NOT NULL,
    name character varying(120)
);


ALTER TABLE public.artist OWNER TO postgres;

--
-- Name: TABLE artist; Type: COMMENT; Schema: public; Owner: postgres
--

COMMENT ON TABLE public.artist IS 'Who plays; it''s a list';


--
-- Name: track; Type: TABLE; Schema: public; Owner: postgres
--

CREATE TABLE public.track (
    track_id bigint NOT NULL,
    name text NOT NULL,
    album_id integer,
    format character varying(10) DEFAULT 'mp3'::character varying,
    price numeric(10,2) DEFAULT 0.99 NOT NULL,
    gain double precision DEFAULT '-1.5'::numeric,
    explicit boolean DEFAULT false,
    length interval,
    code character(3),
    "order" smallint,
    CONSTRAINT track_code_check CHECK ((code ~~ 'A%'::text)),
    CONSTRAINT track_format_check CHECK (((format)::text = ANY ((ARRAY['mp3'::character varying, 'flac'::character varying])::text[]))),
    CONSTRAINT track_name_check CHECK ((name <> ''::text)),
    CONSTRAINT track_order_check CHECK ((("order" >= 1) AND ("order" <= 99))),
    CONSTRAINT track_price_check CHECK ((price >= (0)::numeric))
);


ALTER TABLE public.track OWNER TO postgres;

--
-- Name: COLUMN track.price; Type: COMMENT; Schema: public; Owner: postgres
--

COMMENT ON COLUMN public.track.price IS 'In euros';


--
-- Name: album_prices; Type: VIEW; Schema: public; Owner: postgres
--

CREATE VIEW public.album_prices AS
 SELECT a.title,
    r.name AS artist,
    count(*) AS tracks,
    sum(t.price) AS price
   FROM ((public."Album" a
     JOIN public.artist r USING (artist_id))
     LEFT JOIN public.track t ON ((t.album_id = a."AlbumId")))
  WHERE (((a.title)::text !~~ 'X%'::text) AND (((t.format)::text = ANY ((ARRAY['mp3'::character varying, 'flac'::character varying])::text[])) OR (t.name ~~* '%a%'::text)))
  GROUP BY a.title, r.name;


ALTER TABLE public.album_prices OWNER TO postgres;

--
-- Name: artist_artist_id_seq; Type: SEQUENCE; Schema: public; Owner: postgres
--

CREATE SEQUENCE public.artist_artist_id_seq
    AS integer
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;


ALTER TABLE public.artist_artist_id_seq OWNER TO postgres;

--
-- Name: artist_artist_id_seq; Type: SEQUENCE OWNED BY; Schema: public; Owner: postgres
--

ALTER SEQUENCE public.artist_artist_id_seq OWNED BY public.artist.artist_id;


--
-- Name: invoice_numbers; Type: SEQUENCE; Schema: public; Owner: postgres
--

CREATE SEQUENCE public.invoice_numbers
    START WITH 1000
    INCREMENT BY 10
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;


ALTER TABLE public.invoice_numbers OWNER TO postgres;

--
-- Name: invoice; Type: TABLE; Schema: public; Owner: postgres
--

CREATE TABLE public.invoice (
    number integer DEFAULT nextval('public.invoice_numbers'::regclass) NOT NULL,
    email text,
    at timestamp without time zone DEFAULT now(),
    due date DEFAULT '2030-01-01'::date,
    total numeric(10,2),
    state text,
    CONSTRAINT invoice_state_check CHECK ((state <> ALL (ARRAY['lost'::text, 'void'::text])))
);


ALTER TABLE public.invoice OWNER TO postgres;

--
-- Name: nothing; Type: TABLE; Schema: public; Owner: postgres
--

CREATE TABLE public.nothing (
    x integer
);


ALTER TABLE public.nothing OWNER TO postgres;

--
-- Name: track_track_id_seq; Type: SEQUENCE; Schema: public; Owner: postgres
--

ALTER TABLE public.track ALTER COLUMN track_id ADD GENERATED BY DEFAULT AS IDENTITY (
    SEQUENCE NAME public.track_track_id_seq
    START WITH 100
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);


--
-- Name: yearly; Type: VIEW; Schema: public; Owner: postgres
--

CREATE VIEW public.yearly AS
 SELECT EXTRACT(year FROM invoice.at) AS year,
        CASE
            WHEN (invoice.total > (10)::numeric) THEN 'big'::text
            ELSE 'small'::text
        END AS size,
    rank() OVER (ORDER BY invoice.total DESC) AS place
   FROM public.invoice
  WHERE ((invoice.at > '2000-01-01 00:00:00'::timestamp without time zone) AND (EXISTS ( SELECT 1
           FROM public.track)));


ALTER TABLE public.yearly OWNER TO postgres;

--
-- Name: VIEW yearly; Type: COMMENT; Schema: public; Owner: postgres
--

COMMENT ON VIEW public.yearly IS 'x';


--
-- Name: artist artist_id; Type: DEFAULT; Schema: public; Owner: postgres
--

ALTER TABLE ONLY public.artist ALTER COLUMN artist_id SET DEFAULT nextval('public.artist_artist_id_seq'::regclass);


--
-- Data for Name: Album; Type: TABLE DATA; Schema: public; Owner: postgres
--

INSERT INTO public."Album" ("AlbumId", title, artist_id, released) OVERRIDING SYSTEM VALUE VALUES (1, 'Première', 1, '1999-12-31');
INSERT INTO public."Album" ("AlbumId", title, artist_id, released) OVERRIDING SYSTEM VALUE VALUES (2, '/* Live */', 2, NULL);
INSERT INTO public."Album" ("AlbumId", title, artist_id, released) OVERRIDING SYSTEM VALUE VALUES (3, 'Old', 5, '0099-01-01');


--
-- Data for Name: artist; Type: TABLE DATA; Schema: public; Owner: postgres
--

INSERT INTO public.artist (artist_id, name) VALUES (1, 'Les Garçons d''Été');
INSERT INTO public.artist (artist_id, name) VALUES (2, 'back\slash; -- no comment');
INSERT INTO public.artist (artist_id, name) VALUES (3, 'two
lines');
INSERT INTO public.artist (artist_id, name) VALUES (4, NULL);
INSERT INTO public.artist (artist_id, name) VALUES (5, '東京 🎷');
INSERT INTO public.artist (artist_id, name) VALUES (6, '');


--
-- Data for Name: invoice; Type: TABLE DATA; Schema: public; Owner: postgres
--

INSERT INTO public.invoice (number, email, at, due, total, state) VALUES (1000, 'a@example.org', '2021-03-04 05:06:07.123456', '2030-01-01', 12.50, 'paid');
INSERT INTO public.invoice (number, email, at, due, total, state) VALUES (1010, NULL, '2022-01-01 00:00:00', '2030-01-01', -3.00, NULL);


--
-- Data for Name: nothing; Type: TABLE DATA; Schema: public; Owner: postgres
--



--
-- Data for Name: track; Type: TABLE DATA; Schema: public; Owner: postgres
--

INSERT INTO public.track (track_id, name, album_id, format, price, gain, explicit, length, code, "order") VALUES (100, 'Aube', 1, 'mp3', 1.29, 1e-07, true, '00:03:05', 'AB1', 1);
INSERT INTO public.track (track_id, name, album_id, format, price, gain, explicit, length, code, "order") VALUES (101, 'Nuit', 1, 'mp3', 0.99, 'NaN', NULL, '1 day 02:00:00', NULL, 2);
INSERT INTO public.track (track_id, name, album_id, format, price, gain, explicit, length, code, "order") VALUES (102, '"Quoted"', 2, 'mp3', 0.00, '-Infinity', false, NULL, NULL, NULL);


--
-- Name: Album_AlbumId_seq; Type: SEQUENCE SET; Schema: public; Owner: postgres
--

SELECT pg_catalog.setval('public."Album_AlbumId_seq"', 3, true);


--
-- Name: artist_artist_id_seq; Type: SEQUENCE SET; Schema: public; Owner: postgres
--

SELECT pg_catalog.setval('public.artist_artist_id_seq', 6, true);


--
-- Name: invoice_numbers; Type: SEQUENCE SET; Schema: public; Owner: postgres
--

SELECT pg_catalog.setval('public.invoice_numbers', 1010, true);


--
-- Name: track_track_id_seq; Type: SEQUENCE SET; Schema: public; Owner: postgres
--

SELECT pg_catalog.setval('public.track_track_id_seq', 102, true);


--
-- Name: Album Album_pkey; Type: CONSTRAINT; Schema: public; Owner: postgres
--

ALTER TABLE ONLY public."Album"
    ADD CONSTRAINT "Album_pkey" PRIMARY KEY ("AlbumId");


--
-- Name: Album Album_title_artist_id_key; Type: CONSTRAINT; Schema: public; Owner: postgres
--

ALTER TABLE ONLY public."Album"
    ADD CONSTRAINT "Album_title_artist_id_key" UNIQUE (title, artist_id);


--
-- Name: artist artist_name_key; Type: CONSTRAINT; Schema: public; Owner: postgres
--

ALTER TABLE ONLY public.artist
    ADD CONSTRAINT artist_name_key UNIQUE (name);


--
-- Name: artist artist_pkey; Type: CONSTRAINT; Schema: public; Owner: postgres
--

ALTER TABLE ONLY public.artist
    ADD CONSTRAINT artist_pkey PRIMARY KEY (artist_id);


--
-- Name: invoice invoice_pkey; Type: CONSTRAINT; Schema: public; Owner: postgres
--

ALTER TABLE ONLY public.invoice
    ADD CONSTRAINT invoice_pkey PRIMARY KEY (number);


--
-- Name: track track_pkey; Type: CONSTRAINT; Schema: public; Owner: postgres
--

ALTER TABLE ONLY public.track
    ADD CONSTRAINT track_pkey PRIMARY KEY (track_id);


--
-- Name: invoice_email_idx; Type: INDEX; Schema: public; Owner: postgres
--

CREATE UNIQUE INDEX invoice_email_idx ON public.invoice USING btree (email, at);


--
-- Name: track_album_idx; Type: INDEX; Schema: public; Owner: postgres
--

CREATE INDEX track_album_idx ON public.track USING btree (album_id DESC NULLS LAST);


--
-- Name: track_name_idx; Type: INDEX; Schema: public; Owner: postgres
--

CREATE INDEX track_name_idx ON public.track USING btree (lower(name)) WHERE (price > (1)::numeric);


--
-- Name: track_pattern_idx; Type: INDEX; Schema: public; Owner: postgres
--

CREATE INDEX track_pattern_idx ON public.track USING btree (name text_pattern_ops) INCLUDE (price);


--
-- Name: Album Album_artist_id_fkey; Type: FK CONSTRAINT; Schema: public; Owner: postgres
--

ALTER TABLE ONLY public."Album"
    ADD CONSTRAINT "Album_artist_id_fkey" FOREIGN KEY (artist_id) REFERENCES public.artist(artist_id) ON DELETE CASCADE;


--
-- Name: track track_album; Type: FK CONSTRAINT; Schema: public; Owner: postgres
--

ALTER TABLE ONLY public.track
    ADD CONSTRAINT track_album FOREIGN KEY (album_id) REFERENCES public."Album"("AlbumId") DEFERRABLE INITIALLY DEFERRED;


--
-- Name: TABLE artist; Type: ACL; Schema: public; Owner: postgres
--

GRANT SELECT ON TABLE public.artist TO PUBLIC;


--
-- PostgreSQL database dump complete
--

\unrestrict fexzF0AXjPCeiZ5KRiB6yD5MAp01rSe1beDSiOrRHyZLlcIc40iyjCpDWt1Xxy6

