CREATE TABLE users (id INTEGER PRIMARY KEY, name TEXT);
CREATE TABLE posts (id INTEGER PRIMARY KEY, author INTEGER REFERENCES users, title TEXT, published TIMESTAMP);
CREATE TABLE comments (id INTEGER PRIMARY KEY, post INTEGER REFERENCES posts, author INTEGER REFERENCES users, body TEXT);

INSERT INTO users VALUES (1, 'Inés'), (2, 'Kofi'), (3, 'Mei');
INSERT INTO posts VALUES (10, 1, 'Sourdough at altitude', '2031-03-09T07:05:01.250Z'), (11, 2, 'A draft', NULL);
INSERT INTO comments VALUES (1, 10, 2, 'How long do you proof it?'), (2, 10, 1, 'Six hours.'), (3, 10, 3, 'Trying it today.');
