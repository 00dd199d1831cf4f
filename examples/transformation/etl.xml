<Transformation>
  <!-- The orders that are not cancelled, each with its customer's country looked up by code. -->
  <Source>json://orders.json</Source>
  <Target config="delim=';' utf8bom=false">file://open-orders.csv</Target>
  <LookupMaps>
    <LookupMap name="Country" keyField="code">
      <Source>file://countries.csv</Source>
    </LookupMap>
  </LookupMaps>
  <SourceFilters>
    <SourceFilter>Not($status = "cancelled")</SourceFilter>
  </SourceFilters>
  <Fields>
    <Field name="order">PadLeft($id, 6, "0")</Field>
    <Field name="customer">$customer.name + ", " + Country($customer.country, $name)</Field>
    <Field name="size">If(Greater(Int($quantity), 9), "bulk", "single")</Field>
  </Fields>
</Transformation>
