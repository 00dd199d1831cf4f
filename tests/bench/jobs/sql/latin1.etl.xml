<etl>
  <connection id="in" driver="csv" url="${in}">encoding=ISO-8859-1</connection>
  <connection id="db" url="sqlite:${out}"/>
  <script connection-id="db">
    create table orders(id bigint, name text, status text, amount numeric(12,2), created_at text)
  </script>
  <query connection-id="in">
    <script connection-id="db">insert into orders values (?id, ?name, ?status, ?amount, ?created_at)</script>
  </query>
</etl>
