<etl>
  <connection id="in" driver="csv" url="${in}"/>
  <connection id="out" driver="csv" url="${out}">quoteall=false</connection>
  <query connection-id="in">
    <script connection-id="out">
      $id,${date:format(date:parse(created_at, "yyyy-MM-dd'T'HH:mm:ss'Z'"), 'dd MMM yyyy HH:mm')}
    </script>
  </query>
</etl>
