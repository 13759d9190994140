/* A script as SQL Server's sample databases have them. */
IF EXISTS (SELECT name FROM master.dbo.sysdatabases WHERE name = N'Music')
BEGIN
	ALTER DATABASE [Music] SET OFFLINE WITH ROLLBACK IMMEDIATE;
	DROP DATABASE [Music];
END

GO
CREATE DATABASE [Music];
GO
USE [Music]
GO
SET ANSI_NULLS ON
GO
SET QUOTED_IDENTIFIER ON
GO
CREATE TABLE [dbo].[Band](
	[BandId] [int] IDENTITY(1,1) NOT NULL,
	[Name] [nvarchar](max) NULL,
	[Active] [bit] NOT NULL CONSTRAINT [DF_Band_Active] DEFAULT ((1)),
 CONSTRAINT [PK_Band] PRIMARY KEY CLUSTERED ([BandId] ASC) WITH (PAD_INDEX = OFF, IGNORE_DUP_KEY = OFF) ON [PRIMARY]
) ON [PRIMARY] TEXTIMAGE_ON [PRIMARY]
GO
CREATE TABLE [dbo].[Record]
(
    [RecordId] INT NOT NULL,
    [Title] NVARCHAR(160) NOT NULL,
    [BandId] INT NOT NULL,
    [Price] NUMERIC(10,2),
    [Released] DATETIME,
    [Added] DATETIME2(3),
    CONSTRAINT [PK_Record] PRIMARY KEY CLUSTERED ([RecordId])
);
GO
ALTER TABLE [dbo].[Record] WITH CHECK ADD CONSTRAINT [FK_RecordBandId]
    FOREIGN KEY ([BandId]) REFERENCES [dbo].[Band] ([BandId]) ON DELETE NO ACTION ON UPDATE NO ACTION
GO
ALTER TABLE [dbo].[Record] CHECK CONSTRAINT [FK_RecordBandId]
GO
ALTER TABLE [dbo].[Record] ADD CONSTRAINT [DF_Record_Added] DEFAULT (getdate()) FOR [Added]
GO
ALTER TABLE [dbo].[Record] WITH NOCHECK ADD CONSTRAINT [CK_Price] CHECK (([Price]>=(0)))
GO
CREATE UNIQUE NONCLUSTERED INDEX [IX_Title] ON [dbo].[Record] ([Title] ASC) ON [PRIMARY]
GO
SET IDENTITY_INSERT [dbo].[Band] ON
INSERT [dbo].[Band] ([BandId], [Name]) VALUES (1, N'Les Garçons d''Été')
INSERT [dbo].[Band] ([BandId], [Name], [Active]) VALUES (2, NULL, 0)
SET IDENTITY_INSERT [dbo].[Band] OFF
GO
INSERT INTO [dbo].[Record] ([RecordId], [Title], [BandId], [Price], [Released]) VALUES
    (1, N'Go; [live]', 1, CAST(9.99 AS Numeric(10, 2)), '2002/8/14'),
    (2, N'Untitled', 2, 0.5, NULL);
GO
