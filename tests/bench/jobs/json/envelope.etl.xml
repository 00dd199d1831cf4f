<etl>
  <connection id="in" driver="json" url="${in}"/>
  <connection id="out" driver="json" url="${out}"/>
  <query connection-id="in">
    result.orders
    <script connection-id="out">{"order": ?{row.id}, "buyer": ?{row.customer.name}}</script>
  </query>
</etl>
