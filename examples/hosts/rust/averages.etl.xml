<etl>
  <connection id="db" url="sqlite::memory:"/>
  <script connection-id="db">CREATE TABLE reading (sensor TEXT, celsius REAL)</script>
  <query connection-id="readings">
    <script connection-id="db">INSERT INTO reading VALUES (?{host:clean(sensor)}, ?celsius)</script>
  </query>
  <query connection-id="db">
    SELECT sensor, avg(celsius) AS average FROM reading GROUP BY sensor
    <script connection-id="averages"/>
  </query>
</etl>
