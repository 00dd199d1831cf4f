<etl>
  <connection id="jexl" driver="jexl"/>
  <connection id="out" driver="json" url="${out}"/>
  <query connection-id="jexl">
    last = text:toInteger(in);
    n = 0;
    while (n lt last) { n = n + 1; if (n % 3 != 0) query.next(); }
    <script connection-id="out">{"n": ?{n}, "square": ?{n * n}, "code": ?{'no-' + n}}</script>
  </query>
</etl>
