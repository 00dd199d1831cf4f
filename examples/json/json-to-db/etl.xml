<etl>
  <description>Loads orders and their items into two SQLite tables, and prints what was stored.</description>
  <connection id="in" driver="json" url="shop.json"/>
  <connection id="db" url="jdbc:sqlite:shop.db"/>
  <connection id="console" driver="text"/>

  <script connection-id="db">
    DROP TABLE IF EXISTS items;
    DROP TABLE IF EXISTS orders;
    CREATE TABLE orders (id INTEGER PRIMARY KEY, customer TEXT, total NUMERIC, note TEXT);
    CREATE TABLE items (order_id INTEGER REFERENCES orders, position INTEGER, sku TEXT, qty INTEGER);
  </script>

  <query connection-id="in">
    result.orders
    <script connection-id="db">
      INSERT INTO orders VALUES (?{row.id}, ?{row.customer.name}, ?{row.total}, ?{row.note})
    </script>
    <query connection-id="in">
      ?{row.items} as item
      <script connection-id="db">INSERT INTO items VALUES (?{row.id}, ?rownum, ?{item.sku}, ?{item.qty})</script>
    </query>
  </query>

  <query connection-id="db">
    SELECT id, customer, position, sku, qty FROM orders JOIN items ON order_id = id ORDER BY id, position
    <script connection-id="console">Order $id of $customer, item $position: $qty x $sku</script>
  </query>
</etl>
