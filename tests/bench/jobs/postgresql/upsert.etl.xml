<etl>
  <connection id="in" driver="csv" url="${in}"/>
  <connection id="db" url="${out}"/>
  <query connection-id="in">
    <script connection-id="db">
      insert into orders values (?id, ?name, ?status, ?amount, ?created_at)
      on conflict (id) do update set name = excluded.name, amount = excluded.amount
    </script>
  </query>
</etl>
