CREATE TABLE renaming (customer INTEGER REFERENCES customer, former_name TEXT);
CREATE TRIGGER keep_former_name AFTER UPDATE OF name ON customer
BEGIN
  INSERT INTO renaming VALUES (old.id, old.name);
END;
