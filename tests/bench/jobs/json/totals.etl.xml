<etl>
  <connection id="in" driver="json" url="${in}"/>
  <connection id="out" driver="json" url="${out}"/>
  <connection id="jexl" driver="jexl"/>
  <query connection-id="in">
    <script connection-id="jexl">etl.globals[row.status] = etl.globals[row.status] + row.amount;</script>
  </query>
  <query connection-id="jexl">
    for (entry : etl.globals.entrySet()) query.next();
    <script connection-id="out">{"status": ?{entry.key}, "cents": ?{(entry.value * 100).longValue()}}</script>
  </query>
</etl>
