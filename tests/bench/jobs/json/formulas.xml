<Transformation>
  <Source>file://§in§/orders.csv</Source>
  <Target config="utf8bom=false headers=false">file://§in§/out.csv</Target>
  <LookupMaps>
    <LookupMap name="Stage" keyField="status"><Source>file://§in§/stages.csv</Source></LookupMap>
  </LookupMaps>
  <SourceFilters>
    <SourceFilter>Not(StartsWith($status, "cancel"))</SourceFilter>
  </SourceFilters>
  <Fields>
    <Field name="order">"A" + PadLeft($id, 9, "0")</Field>
    <Field name="stage">UpperCase(Stage($status, $stage))</Field>
    <Field name="month">RegexCapture("-(\\d+)-", $created_at)</Field>
    <Field name="lane">If(Less(Modulo(Int($id), 10), 3), "fast", "slow")</Field>
  </Fields>
</Transformation>
