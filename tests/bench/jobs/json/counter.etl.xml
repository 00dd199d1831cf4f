<etl>
  <connection id="in" driver="json" url="${in}"/>
  <connection id="out" driver="json" url="${out}"/>
  <query connection-id="in">
    <script connection-id="out" if="row.status != 'cancelled'">
      {"n": ?{etl.globals.n = etl.globals.n + 1}, "order": ?{row.id}}
    </script>
  </query>
</etl>
