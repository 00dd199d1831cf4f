<etl>
  <description>Loads a CSV file. A row that cannot be stored goes to the table `rejected`, with the cause.</description>
  <connection id="in" url="products.csv">
    # ?price is a number, and ?3 the same field as it was written.
    format.price.type=number
  </connection>
  <connection id="db" url="sqlite:shop.db"/>
  <connection id="console" driver="text"/>

  <script connection-id="db">
    DROP TABLE IF EXISTS product;
    DROP TABLE IF EXISTS rejected;
    CREATE TABLE product (sku TEXT PRIMARY KEY, name TEXT NOT NULL, price NUMERIC CHECK (price >= 0));
    CREATE TABLE rejected (record INTEGER, sku TEXT, name TEXT, price TEXT, cause TEXT);
  </script>

  <query connection-id="in">
    <script connection-id="db">
      INSERT INTO product VALUES (?sku, ?name, ?price)
      <onerror>INSERT INTO rejected VALUES (?rownum, ?sku, ?name, ?3, ?{error.message})</onerror>
    </script>
  </query>

  <query connection-id="db">
    SELECT * FROM product ORDER BY sku
    <script connection-id="console">loaded $sku: $name at $price</script>
  </query>
  <query connection-id="db">
    SELECT * FROM rejected ORDER BY record
    <script connection-id="console">rejected record $record ($sku at $price): $cause</script>
  </query>
</etl>
