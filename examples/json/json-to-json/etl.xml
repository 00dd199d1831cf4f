<etl>
  <description>Filters and reshapes a JSON array. Numbers keep their digits, and a missing key gets a default.</description>
  <connection id="in" driver="json" url="stores.json"/>
  <connection id="out" driver="json" url="open-stores.json"/>

  <query connection-id="in">
    <script connection-id="out" if="row.open">
      {
        "store": ?{'no-' + row.id},
        "city": ?{row.address.city},
        "rent": ?{row.rent},
        "manager": ?{text:ifNull(row.manager, 'vacant')},
        "tags": ?{row.tags}
      }
    </script>
  </query>
</etl>
