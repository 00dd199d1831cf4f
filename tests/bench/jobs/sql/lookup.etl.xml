<etl>
  <connection id="in" driver="csv" url="${in}/orders.csv"/>
  <connection id="db" url="sqlite:${in}/source.db"/>
  <connection id="out" driver="csv" url="${out}">quoteall=false</connection>
  <query connection-id="in">
    <query connection-id="db">
      select email from orders where id = ?id
      <script connection-id="out">$id,$status,$email</script>
    </query>
  </query>
</etl>
