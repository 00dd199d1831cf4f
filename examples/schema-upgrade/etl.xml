<etl>
  <description>
    Brings a database to the version `target`, with the migrations that it lacks. If one fails, none is kept.
    Try `scriptella -Dtarget=1`, then `scriptella`.
  </description>
  <properties>target=3</properties>
  <connection id="db" url="sqlite:app.db"/>
  <connection id="console" driver="text"/>

  <script connection-id="db">CREATE TABLE IF NOT EXISTS schema_version (version INTEGER PRIMARY KEY)</script>

  <query connection-id="db">
    WITH RECURSIVE known(version) AS (SELECT 1 UNION ALL SELECT version + 1 FROM known WHERE $target > version)
    SELECT version FROM known EXCEPT SELECT version FROM schema_version ORDER BY version
    <script connection-id="db">
      <include href="migrations/${version}.sql"/>;
      INSERT INTO schema_version VALUES (?version)
    </script>
    <script connection-id="console">applied migration $version</script>
  </query>

  <query connection-id="db">
    SELECT max(version) AS version FROM schema_version
    <script connection-id="console">the database is at version $version</script>
  </query>
</etl>
