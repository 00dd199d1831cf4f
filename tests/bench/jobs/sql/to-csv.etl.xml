<etl>
  <connection id="db" url="sqlite:${in}"/>
  <connection id="out" driver="csv" url="${out}">quoteall=false</connection>
  <query connection-id="db">
    select id, name, email, status, amount, created_at, note from orders
    <script connection-id="out">$id,$name,$email,$status,$amount,$created_at,$note</script>
  </query>
</etl>
