<etl>
  <connection id="in" url="orders.json"/>
  <connection id="db" url="sqlite:shop.db"/>
  <connection id="out" url="totals.jsonl"/>

  <script connection-id="db">
    CREATE TABLE orders (id INTEGER PRIMARY KEY, customer TEXT, status TEXT, amount NUMERIC)
  </script>
  <query connection-id="in">
    <script connection-id="db" if="status != 'cancelled'">
      INSERT INTO orders VALUES (?id, ?{customer.name}, ?status, ?amount)
    </script>
  </query>
  <query connection-id="db">
    SELECT customer, count(*) AS orders, sum(amount) AS total FROM orders GROUP BY customer
    <script connection-id="out">{"customer": ?{customer}, "orders": ?{orders}, "total": ?{total}}</script>
  </query>
</etl>
