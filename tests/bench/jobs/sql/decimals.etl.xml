<etl>
  <connection id="in" driver="csv" url="${in}"/>
  <connection id="out" driver="csv" url="${out}">quoteall=false</connection>
  <query connection-id="in">
    <script connection-id="out">$id,${(text:toDecimal(amount) * 1.19 + 4.95).setScale(2, 'HALF_UP')}</script>
  </query>
</etl>
