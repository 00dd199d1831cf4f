<etl>
  <connection id="in" driver="csv" url="${in}"/>
  <connection id="db" url="sqlite:${out}"/>
  <script connection-id="db">
    create table orders(id bigint, name text, status text, amount numeric(12,2) check (amount >= 51), created_at text);
    create table rejected(id bigint, cause text)
  </script>
  <query connection-id="in">
    <script connection-id="db">
      insert into orders values (?id, ?name, ?status, ?amount, ?created_at)
      <onerror codes="19">insert into rejected values (?id, ?{error.message})</onerror>
    </script>
  </query>
</etl>
