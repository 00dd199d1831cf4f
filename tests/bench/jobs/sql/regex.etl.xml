<etl>
  <connection id="in" driver="text" url="${in}"/>
  <connection id="out" driver="text" url="${out}"/>
  <query connection-id="in">
    ^([0-9]+),.*,(paid|shipped),([0-9.]+),
    <script connection-id="out">$1 $2 $3</script>
  </query>
</etl>
