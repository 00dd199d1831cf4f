<etl>
  <connection id="in" driver="json" url="${in}"/>
  <connection id="db" url="sqlite:${out}"/>
  <script connection-id="db">
    create table orders(id integer primary key, status text, amount numeric);
    create table items(order_id integer references orders, sku text, qty integer)
  </script>
  <query connection-id="in">
    <script connection-id="db">insert into orders values (?{row.id}, ?{row.status}, ?{row.amount})</script>
    <query connection-id="in">
      ?{row.items} as item
      <script connection-id="db">insert into items values (?{row.id}, ?{item.sku}, ?{item.qty})</script>
    </query>
  </query>
</etl>
