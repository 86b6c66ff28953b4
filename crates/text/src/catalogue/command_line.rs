catalogue! {
    help_about => "AI colleagues who live in the folders of a notes vault", "노트 볼트의 폴더마다 사는 AI 동료";
    help_data_dir => "Where the host keeps its database, settings and logs", "호스트의 데이터베이스, 설정, 로그를 두는 폴더";
    help_json => "Print JSON", "JSON으로 출력";
    help_bot => "A folder's path from the vault root; . is the orchestrator", "볼트 루트에서 본 폴더 경로. 오케스트레이터는 .";
    help_serve => "Run the host on 127.0.0.1", "127.0.0.1에서 호스트 실행";
    help_vault => "The vault; by default the one used last", "볼트. 생략하면 마지막에 쓴 볼트";
    help_port => "The port; 0 picks a free one", "포트. 0이면 빈 포트를 고름";
    help_serve_pair => "Print a pairing link even if a device is already paired", "페어링된 기기가 있어도 페어링 링크 출력";
    help_init => "Add folder rules to a vault; an empty one also gets its folders", "볼트에 폴더 규칙 추가. 빈 볼트에는 폴더도 만듦";
    help_preset => "How the vault is organised; by default, as its folders suggest",
        "볼트를 정리하는 방식. 기본값은 폴더를 보고 정함";
    help_status => "Show the running host", "실행 중인 호스트 보기";
    help_menubar => "Print it as a SwiftBar or xbar plugin", "SwiftBar·xbar 플러그인 형식으로 출력";
    help_doctor => "Check what the host needs, and say how to fix what is wrong", "호스트에 필요한 것을 점검하고 고치는 법을 안내";
    help_backup => "Copy the data directory, also while the host runs", "데이터 폴더 백업. 호스트가 실행 중이어도 됨";
    help_backup_to => "A new folder, outside the vault", "볼트 밖의 새 폴더";
    backed_up(path) => "Backed up to {path}", "{path}에 백업했어요";
    help_completions => "Print a shell's completions", "셸 자동 완성 스크립트 출력";
    help_service => "Run the host as a login service", "호스트를 로그인 서비스로 실행";
    help_service_install => "Start the host now and at each login", "지금, 그리고 로그인할 때마다 호스트 시작";
    help_service_uninstall => "Stop the service and remove it", "서비스를 멈추고 제거";
    help_usage => "Show the tokens used, and the plans' limits", "쓴 토큰과 요금제 한도 보기";
    help_notices => "List the latest notices", "최근 알림 목록";
    help_pair => "Print a link and a code that pair one device", "기기 하나를 페어링할 링크와 코드 출력";
    help_devices => "List the paired devices", "페어링된 기기 목록";
    help_revoke => "Unpair this device first", "먼저 이 기기의 연결을 해제";
    help_bots => "List the bots", "봇 목록";
    help_candidates => "List the folders that the rules name as candidates", "규칙이 후보로 정한 폴더 목록";
    help_start => "Start a folder as a bot", "폴더를 봇으로 시작";
    help_trust => "Trust the folder's present configuration, and confirm its routines", "폴더의 현재 설정을 신뢰하고 루틴을 확인";
    help_stop => "Stop a bot; its history is kept", "봇 정지. 기록은 남음";
    help_send => "Send a message to a bot", "봇에게 메시지 보내기";
    help_text => "The message; - reads it from standard input", "메시지. - 이면 표준 입력에서 읽음";
    help_new => "Start a new session", "새 세션 시작";
    help_session => "A session's id", "세션 id";
    help_agent => "The agent of the session", "세션의 에이전트";
    help_mode => "Set the session's mode", "세션의 모드 설정";
    help_wait => "Return when the turn ends or asks", "턴이 끝나거나 물을 때까지 기다림";
    help_interrupt => "Stop a session's turn", "세션의 턴 중지";
    help_sessions => "List a bot's sessions", "봇의 세션 목록";
    help_log => "Print a session's conversation", "세션의 대화 출력";
    help_todo => "List a bot's to-dos, or change them", "봇의 할 일을 보거나 바꿉니다";
    help_todo_add => "Add an item, as “title: detail”", "할 일을 ‘제목: 설명’ 꼴로 추가합니다";
    help_todo_done => "Check item N, and move it to the Done section", "N번 할 일을 체크하고 완료 섹션으로 옮깁니다";
    help_todo_reopen => "Uncheck item N", "N번 할 일의 체크를 풉니다";
    no_such_todo(n, count) => "There is no to-do number {n}; the list has {count}.", "{n}번 할 일은 없어요. 목록에는 {count}개가 있어요.";
    help_retire => "Stop a bot, and move its folder to the archive", "봇을 정지하고 폴더를 보관 폴더로 옮깁니다";
    help_routines => "List a bot's routines, or run one", "봇의 루틴을 보거나 실행합니다";
    help_routine_run => "Run it now", "지금 실행합니다";
    help_routine_confirm => "Confirm it as the file has it", "파일에 적힌 대로 확인합니다";
    help_routine_pause => "Pause it", "일시 정지합니다";
    help_routine_resume => "Resume it", "다시 시작합니다";
    help_journal => "List what was organised, or undo an entry", "정리 기록을 보거나 되돌립니다";
    help_journal_undo => "Undo this entry", "이 항목을 되돌립니다";
    unconfirmed_routines(names) => "These routines do not run until you confirm them, here with --trust: {names}",
        "확인하기 전에는 실행되지 않는 루틴이에요(--trust로 확인): {names}";
    help_asks => "List what is waiting for an answer", "답을 기다리는 요청 목록";
    help_answer => "Answer an ask", "요청에 답하기";
    help_ask => "An ask's id", "요청 id";
    help_verdict => "allow, always, deny, Inbox rows such as 1,3, or text: a question's answer (a line for each), or a reason to deny",
        "allow, always, deny, Inbox 행 번호(1,3) 또는 글: 질문의 답(질문마다 한 줄)이나 거절 이유";

    no_data_dir => "There is no home folder for the data directory. Pass --data-dir.", "데이터 폴더를 둘 홈 폴더가 없어요. --data-dir을 지정하세요.";
    no_host(path) => "No host is running for {path}. Start one with “folderbot serve”.",
        "{path} 폴더를 쓰는 호스트가 없어요. ‘folderbot serve’로 시작하세요.";
    cannot_listen(port, cause) => "Cannot listen on port {port}: {cause}. Choose another with --port.",
        "{port} 포트를 열 수 없어요: {cause}. --port로 다른 포트를 고르세요.";
    running_at(url) => "Folder Bot is running at {url}", "Folder Bot 실행 중: {url}";
    finishing_turns => "Stopping once running turns finish. Interrupt again to stop now.", "진행 중인 턴이 끝나면 종료해요. 바로 끝내려면 한 번 더 중단하세요.";
    open_to_pair(url, code) => "To pair a device, open {url} or type the code {code}", "기기를 페어링하려면 {url} 주소를 열거나 이 코드를 입력하세요: {code}";
    vault_at(path) => "Vault: {path}", "볼트: {path}";
    indexing => "Reading the vault's folders…", "볼트의 폴더를 읽는 중…";
    rules_added(path) => "Added folder rules to {path}", "{path}에 폴더 규칙을 추가했어요";
    rules_present => "The vault already has folder rules; nothing was changed.", "볼트에 이미 폴더 규칙이 있어 아무것도 바꾸지 않았어요.";
    untrusted_files(files) => "Working without its configuration ({files}). Read it, then start again with --trust.",
        "설정({files}) 없이 일해요. 내용을 읽어 본 뒤 --trust로 다시 시작하세요.";
}
