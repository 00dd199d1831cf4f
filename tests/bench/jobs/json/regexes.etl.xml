<etl>
  <connection id="in" driver="json" url="${in}"/>
  <connection id="out" driver="json" url="${out}"/>
  <query connection-id="in">
    <script connection-id="out" if="row.customer.email =~ '[a-z]\d*[1-9]@\w+\.com'">
      {"day": ?{row.created_at.replaceFirst('^(\d+)-(\d+)-(\d+).*', '$3.$2.$1')},
       "masked": ?{row.customer.email.replaceAll('\d', '#')}}
    </script>
  </query>
</etl>
