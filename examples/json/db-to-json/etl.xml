<etl>
  <description>Exports rows as nested JSON objects. Timestamps are written in UTC.</description>
  <connection id="db" url="jdbc:sqlite::memory:"/>
  <connection id="out" driver="json" url="shipments.json"/>

  <script connection-id="db">
    CREATE TABLE shipments (id INTEGER, city TEXT, weight REAL, sent TIMESTAMP);
    INSERT INTO shipments VALUES (1, 'Tromsø', 2.5, '2031-03-09 08:05:01.250+01:00'), (2, 'Lyon', 0.75, NULL);
  </script>

  <query connection-id="db">
    SELECT id, city, weight, sent FROM shipments ORDER BY id
    <script connection-id="out">
      {
        "id": ?{id},
        "parcel": {"city": ?{city}, "kg": ?{weight}},
        "sent": ?{sent},
        "sentMillis": ?{sent == null ? null : sent.getTime()}
      }
    </script>
  </query>
</etl>
