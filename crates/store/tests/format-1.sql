-- Rows as format 1 stores them. Every later version must open these whole, so this file never changes.
PRAGMA user_version = 1;
INSERT INTO devices VALUES ('d1', 'iPhone · Safari', 'hash', 1);
INSERT INTO grants VALUES ('b1', '{"Rule":"Bash(git init *)"}'), ('b1', '{"Command":"ls"}'), ('b1', '{"EditFile":"a.md"}');
INSERT INTO asks VALUES ('a1', 's1', '"command"', 'ls', '{"Answered":"Always"}');
INSERT INTO tool_calls VALUES ('s1', 't1', 4, '"Edit"', '"Done"', 1, 3, '["/v/a.md"]', 'a.md', 'written');
INSERT INTO sessions VALUES ('s1', '{"id":"s1","bot":"b1","folder":"2. Projects/회계","name":"첫 질문",
  "settings":{"agent":"codex","mode":"read-only","model":"m","effort":"low"},"vendor_id":"v","briefed":"ab","needs_recap":false,
  "spoken_to":1,"updated":2,"last":24,"prompt":1,"notable":2,"read":2,"open_problem":20,"outcome":"error","in_turn":false,
  "preview":"답","context_percent":12,"queue":[{"message":{"id":"m2","text":"x","attachments":[]},"waiting":"Held"},
  {"message":{"id":"m3","text":"y","attachments":[]},"waiting":{"Until":5}},{"message":{"id":"m4","text":"z","attachments":[]},"waiting":"Turn"}]}');
INSERT INTO items SELECT 's1', key + 1, 0, 1, 1, value FROM json_each('[
  {"User":{"id":"m1","text":"첫 질문","attachments":["a.png"]}},
  {"Answer":"답"},
  {"Thinking":"음"},
  {"Tools":{"calls":1,"ended":1,"failed":0,"cut":0,"files":1,"millis":2}},
  {"Subagent":{"title":"scan","status":"Cut","steps":3}},
  {"Tasks":[{"title":"a","status":"Pending"},{"title":"b","status":"Active"},{"title":"c","status":"Done"}]},
  {"Files":["a.md"]},
  {"Settled":["command","ls",{"Answered":"Allow"}]},
  {"Settled":["edit","a.md",{"Answered":{"Deny":"no"}}]},
  {"Settled":["question","Which?",{"Answered":{"Answers":["A"]}}]},
  {"Settled":["plan","Move","Withdrawn"]},
  {"Settled":["tool","fetch","Expired"]},
  {"Problem":[{"AgentMissing":"claude"},"Release"]},
  {"Problem":[{"LoggedOut":"codex"},"Resend"]},
  {"Problem":[{"Crashed":["claude","exit status: 1"]},"ResendInDoubt"]},
  {"Problem":[{"BadConfig":"line 1"},"Release"]},
  {"Problem":["FolderMissing","Release"]},
  {"Problem":[{"Limit":5},"Resend"]},
  {"Problem":[{"Failed":"529"},"Resend"]},
  {"Problem":["HostStopped","Continue"]},
  {"Note":"Stopped"},
  {"Note":"Compacted"},
  {"Note":"Restarted"},
  {"Problem":[{"Hung":"claude"},"Release"]}
]');
