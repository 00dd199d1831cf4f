<etl>
  <connection id="in" driver="json" url="${in}"/>
  <connection id="out" driver="json" url="${out}"/>
  <query connection-id="in">
    <script connection-id="out">
      {"name": ?{row.customer.name.trim().toUpperCase()}, "day": ?{row.created_at.substring(0, 10).replace('-', '/')},
       "domain": ?{row.customer.email.split('@')[1]}, "label": ?{row.status + '-' + row.id}}
    </script>
  </query>
</etl>
