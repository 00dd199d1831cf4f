<etl>
  <description>
    Moves users, posts and comments from SQLite into documents, each post with its comments, and exports the posts.
    Run it with -Dmongodb=mongodb://localhost/blog. It replaces the collections users and posts.
  </description>
  <connection id="sql" url="jdbc:sqlite::memory:"/>
  <connection id="mongo" url="${mongodb}"/>
  <connection id="out" url="posts.jsonl"/>

  <script connection-id="sql"><include href="blog.sql"/></script>

  <script connection-id="mongo">
    [{operation: 'db.runCommand', data: {drop: 'users'}}, {operation: 'db.runCommand', data: {drop: 'posts'}}]
  </script>

  <query connection-id="sql">
    SELECT id, name FROM users
    <script connection-id="mongo">
      {operation: 'db.collection.save', collection: 'users', data: {_id: '?id', name: '?name'}}
    </script>
  </query>

  <query connection-id="sql">
    SELECT id, author, title, published FROM posts
    <script connection-id="mongo">
      {operation: 'db.collection.save', collection: 'posts',
       data: {_id: '?id', author: '?author', title: '?title', published: '?published', comments: []}}
    </script>
  </query>

  <query connection-id="sql">
    SELECT post, name, body FROM comments JOIN users ON users.id = author ORDER BY comments.id
    <script connection-id="mongo">
      {operation: 'db.collection.update', collection: 'posts',
       data: [{_id: '?post'}, {$push: {comments: {by: '?name', text: '?body'}}}]}
    </script>
  </query>

  <query connection-id="mongo">
    {operation: 'db.collection.aggregate', collection: 'posts', data: [
      {$sort: {_id: 1}},
      {$lookup: {from: 'users', localField: 'author', foreignField: '_id', as: 'authors'}}]}
    <script connection-id="out">
      {"id": ?{_id}, "title": ?{title}, "author": ?{authors[0].name}, "published": ?{published}, "comments": ?{comments}}
    </script>
  </query>
</etl>
