ALTER TABLE customer ADD COLUMN surname TEXT;
UPDATE customer SET surname = substr(name, instr(name, ' ') + 1);
