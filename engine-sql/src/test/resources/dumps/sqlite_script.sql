/* A script as SQLite's sample databases have them: a key may refer to a table that comes later. */
DROP TABLE IF EXISTS [Record];
DROP TABLE IF EXISTS [Band];

CREATE TABLE [Record]
(
    [RecordId] INTEGER  NOT NULL,
    [Title] NVARCHAR(160)  NOT NULL,
    [BandId] INTEGER  NOT NULL,
    [Price] NUMERIC(10,2) DEFAULT 0,
    [Released] DATETIME,
    CONSTRAINT [PK_Record] PRIMARY KEY  ([RecordId]),
    FOREIGN KEY ([BandId]) REFERENCES [Band] ([BandId])
        ON DELETE NO ACTION ON UPDATE NO ACTION
);
CREATE TABLE [Band] ([BandId] INTEGER PRIMARY KEY AUTOINCREMENT NOT NULL, [Name] NVARCHAR(120));
CREATE INDEX [IFK_RecordBandId] ON [Record] ([BandId]);

BEGIN TRANSACTION;
INSERT INTO [Band] ([BandId], [Name]) VALUES (1, 'Les Garçons d''Été'), (2, NULL);
INSERT INTO [Record] ([RecordId], [Title], [BandId], [Price], [Released]) VALUES
    (1, 'Go; [live]', 1, 9.99, '2002-08-14 00:00:00'),
    (2, 'Untitled', 2, 0.5, NULL);
END TRANSACTION;
