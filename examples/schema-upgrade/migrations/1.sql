CREATE TABLE customer (id INTEGER PRIMARY KEY, name TEXT NOT NULL);
INSERT INTO customer VALUES (1, 'Ada Park'), (2, 'Li Wei');
