<etl>
  <connection id="in" driver="csv" url="${in}"/>
  <connection id="db" url="sqlite:${out}"/>
  <script connection-id="db">create table totals(hour text primary key, orders integer, last_id integer)</script>
  <query connection-id="in">
    <script connection-id="db">
      insert into totals values (?created_at, 1, ?id)
      on conflict (hour) do update set orders = orders + 1, last_id = excluded.last_id
    </script>
  </query>
</etl>
