<etl>
  <connection id="in" driver="csv" url="${in}">
    format.amount.type=number
    format.created_at.type=date
    format.created_at.pattern=yyyy-MM-dd'T'HH:mm:ss'Z'
  </connection>
  <connection id="out" driver="csv" url="${out}">
    separator=;
    quoteall=false
    format.id.pad_left=8
    format.id.pad_char=0
    format.amount.type=number
    format.amount.pattern=#,##0.00
    format.created_at.type=date
    format.created_at.pattern=dd.MM.yyyy
  </connection>
  <query connection-id="in">
    <script connection-id="out">$id,$amount,$created_at</script>
  </query>
</etl>
