<Transformation>
  <!-- Every scalar of the source becomes a column of the target. -->
  <Source>json://customers.json</Source>
  <Target config="delim=';' utf8bom=false">file://customers.csv</Target>
  <Fields appendSource="true"/>
</Transformation>
