<etl>
  <connection id="db" url="${in}"/>
  <connection id="out" driver="csv" url="${out}"/>
  <query connection-id="db">
    select id, name, status, amount, created_at from orders
    <script connection-id="out">$id,$name,$status,$amount,$created_at</script>
  </query>
</etl>
