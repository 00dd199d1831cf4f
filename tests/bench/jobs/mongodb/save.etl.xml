<etl>
  <connection id="in" url="${in}"/>
  <connection id="db" url="${out}"/>
  <query connection-id="in">
    <script connection-id="db">
      {operation: 'db.collection.save', collection: 'keyed', data: '?row'}
    </script>
  </query>
</etl>
