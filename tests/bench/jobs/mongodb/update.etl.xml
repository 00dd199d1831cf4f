<etl>
  <connection id="in" url="${in}"/>
  <connection id="db" url="${out}"/>
  <query connection-id="in">
    <script connection-id="db">
      {operation: 'db.collection.update', collection: 'keyed', data: [{_id: '?_id'}, {$set: {status: '?status'}}]}
    </script>
  </query>
</etl>
