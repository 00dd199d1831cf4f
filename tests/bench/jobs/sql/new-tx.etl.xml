<etl>
  <connection id="in" driver="csv" url="${in}"/>
  <connection id="db" url="sqlite:${out}"/>
  <script connection-id="db">
    create table orders(id bigint, name text, status text, amount numeric(12,2), created_at text)
  </script>
  <query connection-id="in">
    <script connection-id="db" new-tx="true">
      insert into orders values (?id, ?name, ?status, ?amount, ?created_at)
    </script>
  </query>
</etl>
