catalogue! {
    no_vault => "No vault is chosen yet. Choose one in the browser, or start the host with --vault.",
        "아직 볼트를 고르지 않았어요. 브라우저에서 고르거나 --vault로 호스트를 시작하세요.";
    vault_missing(path) => "The vault at {path} is missing or empty. Work resumes when it is back.",
        "{path}에 볼트가 없거나 비어 있어요. 돌아오면 이어서 일해요.";
    vault_already_chosen => "This host already has a vault.", "이 호스트에는 이미 볼트가 있어요.";
    vault_overlaps_data(path) => "{path} overlaps Folder Bot's data directory. Choose a folder that holds only your notes.",
        "{path} 폴더는 Folder Bot 데이터 폴더와 겹쳐요. 노트만 들어 있는 폴더를 고르세요.";
    not_absolute(path) => "“{path}” is not a full path. Start it with / or ~.", "‘{path}’: 전체 경로가 아니에요. / 나 ~ 로 시작하세요.";
    not_found(path) => "“{path}” was not found.", "‘{path}’: 찾을 수 없어요.";
    outside_vault(path) => "“{path}” is a link or lies outside the vault. Give a path from the vault's root.",
        "‘{path}’: 링크이거나 볼트 밖에 있어요. 볼트 루트에서 시작하는 경로를 쓰세요.";
    hidden(path) => "“{path}” is a hidden folder, which cannot be a bot.", "‘{path}’: 숨김 폴더는 봇이 될 수 없어요.";
    bad_name(name) => "“{name}” cannot be a name. Use up to 200 bytes, no dot at either end, and none of / \\ : * ? \" < > |",
        "‘{name}’: 이름으로 쓸 수 없어요. 200바이트 이내로, 앞뒤의 마침표와 / \\ : * ? \" < > | 없이 지어 주세요.";
    exists(path) => "“{path}” already exists.", "‘{path}’: 이미 있어요.";
    not_utf8(path) => "{path} is not UTF-8 text. Save it as UTF-8.", "{path} 파일이 UTF-8이 아니에요. UTF-8로 저장해 주세요.";
    not_text(path) => "{path} is not text, so it cannot be shown here.", "{path} 파일은 텍스트가 아니라서 여기서 볼 수 없어요.";
    damaged(path) => "{path} has bytes that are not valid in its encoding. It is read-only here, so that they survive.",
        "{path} 파일에 인코딩에 맞지 않는 바이트가 있어요. 그대로 보존하려고 읽기 전용으로 열어요.";
    cannot_encode(path, letter, encoding) => "{path} is in {encoding}, which cannot hold “{letter}”.",
        "{path} 파일의 인코딩({encoding})에는 ‘{letter}’ 문자를 담을 수 없어요.";
    read_only_file(path) => "{path} is read-only.", "{path} 파일은 읽기 전용이에요.";
    bad_edit(path) => "The edit does not fit {path}. Nothing was changed.", "편집 내용이 {path} 파일과 맞지 않아요. 아무것도 바꾸지 않았어요.";
    into_itself(path) => "{path} cannot be moved into itself.", "{path} 폴더를 자기 안으로 옮길 수 없어요.";
    is_link(path) => "{path} is a symbolic link, and would lead nowhere from another folder.", "{path} 항목은 심볼릭 링크라서 다른 폴더로 옮기면 끊어져요.";
    unlinkable_name(name) => "Notes link to this, and a link cannot hold the # ^ [ ] or | in “{name}”.",
        "이 파일을 가리키는 링크가 있는데, 링크에는 ‘{name}’의 # ^ [ ] | 문자를 쓸 수 없어요.";
    holds_bot(path) => "The bot {path} works in this folder. Stop it first.", "이 폴더에서 {path} 봇이 일하고 있어요. 먼저 정지하세요.";
    too_many_files(path, limit) => "{path} holds more than {limit} files, too many to duplicate here.",
        "{path} 폴더에 파일이 {limit}개보다 많아서 여기서 복제할 수 없어요.";
    may_run(path) => "Opening {path} could run it as a program. Reveal it instead.",
        "{path} 파일은 열면 프로그램으로 실행될 수 있어요. 대신 위치 보기를 쓰세요.";
    no_desktop => "The host has no desktop to show files on.", "호스트에 파일을 보여 줄 데스크톱이 없어요.";
    polling => "The host has run out of file watches, so changes show up to 5 seconds late. On Linux, raise fs.inotify.max_user_watches and restart it.",
        "호스트의 파일 감시 한도가 차서 변경이 최대 5초 늦게 보여요. Linux에서는 fs.inotify.max_user_watches를 올리고 다시 시작하세요.";
    todo_changed => "That to-do has changed in the file meanwhile. Look at it and try again.", "그사이 파일에서 이 할 일이 바뀌었어요. 확인하고 다시 해 보세요.";
    todo_too_long(limit) => "A to-do can be up to {limit} long.", "할 일은 {limit}까지 쓸 수 있어요.";
    changed_meanwhile(path) => "{path} keeps changing, so it was left as it is. Try again.",
        "{path} 파일이 계속 바뀌고 있어 그대로 두었어요. 다시 시도하세요.";
    cannot_splice(path) => "{path} is laid out in a way that cannot be edited safely. Write it as a plain list, one item or field per line.",
        "{path} 파일의 형식은 안전하게 고칠 수 없어요. 한 줄에 한 항목씩 쓰는 목록으로 바꿔 주세요.";
    bad_file(path, line, cause) => "{path}, line {line}: {cause}", "{path} {line}번째 줄: {cause}";
    io_failed(path, cause) => "Could not use {path}: {cause}", "{path}에 접근하지 못했어요: {cause}";
    os_not_found => "it does not exist", "찾을 수 없어요";
    os_not_a_folder => "it is not a folder", "폴더가 아니에요";
    os_denied => "permission denied", "권한이 없어요";
    os_full => "no space left on the disk", "디스크에 남은 공간이 없어요";
    os_read_only => "the disk is read-only", "디스크가 읽기 전용이에요";
    too_large(path, limit) => "{path} is larger than the limit of {limit}.", "{path} 파일이 한도({limit})보다 커요.";
    message_too_long(limit) => "A message can be at most {limit}. Attach longer text as a file.",
        "메시지는 {limit}까지 보낼 수 있어요. 더 긴 글은 파일로 첨부하세요.";
    not_started(path) => "“{path}” is not an active bot. Start it first.", "‘{path}’: 활성 봇이 아니에요. 먼저 시작하세요.";
    too_many_bots(limit) => "{limit} bots are active, which is the limit. Stop one first; its history is kept.",
        "활성 봇이 한도인 {limit}개예요. 하나를 먼저 정지하세요. 기록은 남아요.";
    orchestrator_stays => "The orchestrator is always there and cannot be stopped.", "오케스트레이터는 늘 있어야 해서 정지할 수 없어요.";
    review_outdated => "The configuration changed while you were reading it. Review it again.",
        "읽는 동안 설정이 바뀌었어요. 다시 확인해 주세요.";
    bad_cron(cron) => "“{cron}” is not a schedule. Write the minute (0–59), hour (0–23), day, month and weekday, such as 0 8 * * 1.",
        "‘{cron}’ 일정을 읽을 수 없어요. 분(0~59), 시(0~23), 일, 월, 요일 순으로 적으세요. 예: 0 8 * * 1";
    never_due(cron) => "“{cron}” names a day that never comes.", "‘{cron}’: 오지 않는 날짜예요.";
    bad_zone(name) => "“{name}” is not a time zone. Use a name such as Asia/Seoul.",
        "‘{name}’: 시간대가 아니에요. Asia/Seoul 같은 이름을 쓰세요.";
    bad_routine_name(limit) => "A routine needs a name, of up to {limit} characters.",
        "루틴에는 {limit}자 이내의 이름이 필요해요.";
    too_many_routines(limit) => "A bot can have {limit} routines.", "루틴은 봇마다 {limit}개까지예요.";
    no_routine(name) => "There is no routine called “{name}”.", "‘{name}’ 루틴이 없어요.";
    routine_changed => "The routine has changed in its file meanwhile. Open it again.",
        "그사이 파일에서 루틴이 바뀌었어요. 다시 열어 주세요.";
    routine_unconfirmed(name) => "The routine “{name}” waits for a person to confirm it.",
        "‘{name}’ 루틴은 먼저 확인해야 실행할 수 있어요.";
    still_running(name) => "“{name}” is still at work. Wait for it, or stop it.",
        "‘{name}’: 아직 일하는 중이에요. 기다리거나 중지하세요.";
    bad_repo(path) => "The repo “{path}” is not a folder outside the vault. Give its whole path.",
        "repo ‘{path}’: 볼트 밖에 있는 폴더가 아니에요. 전체 경로를 적으세요.";
    no_rules_block => "The rules need a fenced `yaml folder-rules` block.",
        "규칙에는 `yaml folder-rules` 코드 블록이 있어야 해요.";
    out_of_range(name, example) => "The number of “{name}” does not belong here; one such as {example} does.",
        "‘{name}’의 번호는 이 폴더에 맞지 않아요. {example} 같은 번호여야 해요.";
    no_free_number(path) => "Every number in “{path}” is taken.", "‘{path}’ 안의 번호를 모두 썼어요.";
    no_archive => "The folder rules name no archive.", "폴더 규칙에 보관 폴더가 없어요.";
    has_bot(path) => "“{path}” is already another bot.", "‘{path}’ 폴더는 이미 다른 봇이에요.";
    not_in_inbox(path) => "“{path}” is not an item of the Inbox.", "‘{path}’: Inbox 항목이 아니에요.";
    nothing_changed(outcome) => "Nothing was changed. {outcome}", "아무것도 바뀌지 않았어요. {outcome}";
    no_journal_entry => "That is not in the journal, or is already undone.", "정리 기록에 없거나 이미 되돌렸어요.";
    cannot_undo(path) => "{path} has been changed in the same place since, so it cannot be put back.",
        "그 뒤로 {path} 파일의 같은 곳이 바뀌어서 되돌릴 수 없어요.";
    not_for_this_bot(tool) => "This bot has no tool called {tool}.", "이 봇에는 {tool} 도구가 없어요.";
    bad_arguments(cause) => "The arguments do not fit: {cause}", "인자가 맞지 않아요: {cause}";
    read_only_session => "This session may not change anything.", "이 세션에서는 아무것도 바꿀 수 없어요.";
    delegation_cycle => "That would go round in a circle. Tell the person instead.",
        "같은 일이 되풀이돼요. 대신 사람에게 알리세요.";
    delegation_limit(key) => "The limit on delegating without a person ({key}) is reached. Tell the person, and wait for their answer.",
        "사람 없이 맡길 수 있는 한도({key})에 닿았어요. 사람에게 알리고 답을 기다리세요.";
    could_stop(paths) => "Longest idle: {paths}.", "가장 오래 쉰 봇: {paths}.";
    no_session => "There is no such session. It may have been deleted.", "그런 세션이 없어요. 삭제되었을 수 있어요.";
    no_item => "That is no longer available.", "더는 쓸 수 없는 항목이에요.";
    no_ask => "There is no such request.", "그런 요청이 없어요.";
    already_settled(outcome) => "This request is already settled: {outcome}", "이미 처리된 요청이에요: {outcome}";
    answer_does_not_fit => "That answer does not fit this request. A question needs an answer for each part, and Always is not offered for everything.",
        "이 요청에 맞지 않는 답이에요. 질문에는 항목마다 답이 필요하고, ‘항상 허용’이 안 되는 요청도 있어요.";
    empty_text => "The text is empty.", "내용이 비어 있어요.";
    bot_busy(limit) => "This bot already has {limit} sessions at work. Wait for one, or stop one.",
        "이 봇은 이미 세션 {limit}개가 일하고 있어요. 끝나기를 기다리거나 하나를 중지하세요.";
    host_busy(limit) => "The host already has {limit} sessions at work. Wait for one, or stop one.",
        "호스트에서 이미 세션 {limit}개가 일하고 있어요. 끝나기를 기다리거나 하나를 중지하세요.";
    low_memory(free) => "The host has only {free} MiB of memory free, too little for another agent. Stop a session or close other programs.",
        "호스트의 여유 메모리가 {free} MiB뿐이라 에이전트를 더 띄울 수 없어요. 세션을 중지하거나 다른 프로그램을 닫으세요.";
    queue_full(limit) => "{limit} messages are already waiting in this session.", "이 세션에 이미 메시지 {limit}개가 기다리고 있어요.";
    no_longer_queued => "That message is no longer waiting: it was sent or withdrawn.", "그 메시지는 이미 전달되었거나 취소되었어요.";
    agent_is_fixed(agent) => "This session runs on {agent}. Start a new session to use another agent.",
        "이 세션의 에이전트는 {agent}예요. 다른 에이전트를 쓰려면 새 세션을 시작하세요.";
    unknown_choice(choice) => "The agent does not offer “{choice}”.", "‘{choice}’: 에이전트가 제공하지 않는 값이에요.";
    bad_code => "That code is wrong, used or expired. Run “folderbot pair” on the host for a new one.",
        "코드가 틀렸거나, 이미 썼거나, 만료됐어요. 호스트에서 ‘folderbot pair’를 실행해 새 코드를 받으세요.";
    no_device => "There is no such device.", "그런 기기가 없어요.";
    data_dir_held(pid, url) => "Another Folder Bot (process {pid}, {url}) holds this data directory.",
        "다른 Folder Bot(프로세스 {pid}, {url})이 이 데이터 폴더를 쓰고 있어요.";
    data_dir_starting => "Another Folder Bot is starting in this data directory.", "다른 Folder Bot이 이 데이터 폴더에서 시작하고 있어요.";
    backup_inside => "A backup holds the host's secrets, so it must lie outside the vault and the data directory.",
        "백업에는 호스트의 비밀 정보가 들어 있어서 볼트와 데이터 폴더 밖에 둬야 해요.";
    bot_reassigned(path) => ".folderbot/bots.yml gives another folder to the bot of {path}, with all that it is allowed. Put its path back, and start the other folder as a bot of its own.",
        ".folderbot/bots.yml에서 {path} 봇의 폴더가 바뀌어, 허용한 권한까지 다른 폴더로 넘어가게 돼요. 경로를 되돌리고, 그 폴더는 새 봇으로 시작하세요.";
    damaged_database(path) => "{path} is damaged. Stop the host, and restore a backup or move that file away to begin without it.",
        "{path} 파일이 손상됐어요. 호스트를 멈춘 뒤 백업을 복원하거나, 이 파일을 다른 곳으로 옮기고 새로 시작하세요.";
    newer_data => "This data directory was written by a newer Folder Bot. Upgrade to open it.",
        "더 새로운 Folder Bot이 쓴 데이터 폴더예요. 업그레이드한 뒤 여세요.";
    storage_failed(cause) => "The host's database failed: {cause}", "호스트 데이터베이스에 문제가 있어요: {cause}";
    shutting_down => "The host is stopping.", "호스트가 종료하고 있어요.";
    wrong_address => "This address is not one of the host's. Set public_url in config.toml to use it.",
        "호스트에 등록되지 않은 주소예요. 쓰려면 config.toml에 public_url을 적으세요.";
    wrong_origin => "This request did not come from Folder Bot's own page.", "Folder Bot 화면에서 보낸 요청이 아니에요.";
}
