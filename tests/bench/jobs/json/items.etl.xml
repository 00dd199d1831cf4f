<etl>
  <connection id="in" driver="json" url="${in}"/>
  <connection id="out" driver="json" url="${out}"/>
  <query connection-id="in">
    <query connection-id="in">
      ?{row.items} as item
      <script connection-id="out">{"order": ?{row.id}, "sku": ?{item.sku}, "qty": ?{item.qty}}</script>
    </query>
  </query>
</etl>
