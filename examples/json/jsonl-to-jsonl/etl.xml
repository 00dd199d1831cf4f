<etl>
  <description>Splits a log in one pass: errors are copied whole, and the rest is shortened.</description>
  <connection id="in" url="events.jsonl"/>
  <connection id="errors" url="errors.jsonl"/>
  <connection id="others" url="others.jsonl"/>

  <query connection-id="in">
    <script connection-id="errors" if="row.level == 'error'">?{row}</script>
    <script connection-id="others" if="row.level != 'error'">
      {"event": ?{rownum}, "text": ?{row.service + ': ' + row.message}}
    </script>
  </query>
</etl>
