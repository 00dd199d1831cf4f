<etl>
  <description>
    Upserts a CSV file into PostgreSQL, sets aside the rows that the table refuses, and exports the result.
    Run it with: scriptella -Dpostgresql=postgresql://USER@HOST/DATABASE
  </description>
  <connection id="in" url="products.csv"/>
  <connection id="db" url="${postgresql}"/>
  <connection id="refused" url="refused.csv"/>
  <connection id="out" url="products.jsonl"/>

  <script connection-id="db">
    CREATE TABLE IF NOT EXISTS product (
      sku text PRIMARY KEY,
      name text NOT NULL,
      price numeric(8, 2) CHECK (price >= 0),
      added date
    )
  </script>

  <query connection-id="in">
    <script connection-id="db">
      INSERT INTO product VALUES (?sku, ?name, ?price, ?added)
      ON CONFLICT (sku) DO UPDATE SET name = excluded.name, price = excluded.price
      <onerror codes="23514, 22007" connection-id="refused">$rownum,$sku,${error.sqlState}</onerror>
    </script>
  </query>

  <query connection-id="db">
    SELECT sku, price, added, string_to_array(lower(name), ' ') AS words FROM product ORDER BY sku
    <script connection-id="out">{"sku": ?{sku}, "price": ?{price}, "added": ?{added}, "words": ?{words}}</script>
  </query>
</etl>
