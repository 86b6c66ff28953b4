catalogue! {
    back => "Back", "뒤로";
    close => "Close", "닫기";
    cancel => "Cancel", "취소";
    open => "Open", "열기";
    save => "Save", "저장";
    loading => "Loading…", "불러오는 중…";
    nothing_found => "Nothing found.", "검색 결과가 없어요.";
    reconnecting => "The host cannot be reached. Reconnecting…", "호스트에 연결할 수 없어요. 다시 연결하는 중…";
    unreachable => "The host cannot be reached.", "호스트에 연결할 수 없어요.";
    unpaired => "This device is not paired.", "페어링되지 않은 기기예요.";

    weekdays => "Sun Mon Tue Wed Thu Fri Sat", "일요일 월요일 화요일 수요일 목요일 금요일 토요일";
    months => "Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec", "1월 2월 3월 4월 5월 6월 7월 8월 9월 10월 11월 12월";
    month_and_day(month, day) => "{month} {day}", "{month} {day}일";
    long_date(weekday, date, year) => "{weekday}, {date}, {year}", "{year}년 {date} {weekday}";

    pair_title => "Pair this device", "이 기기 페어링";
    pair_help => "Open the link that the host printed, or type its code. “folderbot pair” on the host prints a new one.",
        "호스트가 보여 준 링크를 열거나 코드를 입력하세요. 호스트에서 ‘folderbot pair’를 실행하면 새 코드가 나와요.";
    pairing_code => "Pairing code", "페어링 코드";
    pair => "Pair", "페어링";
    devices => "Devices", "기기";
    a_browser => "A browser", "브라우저";
    unpair => "Unpair", "연결 해제";
    pair_another => "Pair another device", "다른 기기 페어링";
    code_works_once => "The code works once, for 10 minutes.", "코드는 10분 동안 한 번만 쓸 수 있어요.";
    only_this_computer => "This address works only on the host itself. For a phone, see Host and connection in the settings.",
        "이 주소는 호스트 컴퓨터에서만 열려요. 폰에서 쓰려면 설정의 ‘호스트와 연결’을 보세요.";

    setup_title => "Where are your notes?", "노트가 어디에 있나요?";
    setup_help => "Choose your vault on the host, or type a new path to create one.", "호스트에 있는 볼트를 고르거나, 새 경로를 입력해 만드세요.";
    vault_path => "Vault folder", "볼트 폴더";
    parent_folder => "Up one folder", "상위 폴더";
    creates_vault(path) => "A new vault will be made at {path}.", "{path}에 새 볼트를 만들어요.";
    uses_vault(path) => "{path} will be your vault. Only a .folderbot folder is added to it.",
        "{path} 폴더를 볼트로 써요. .folderbot 폴더 하나만 추가돼요.";
    create_vault => "Create vault", "볼트 만들기";
    use_vault => "Use this folder", "이 폴더 쓰기";

    bots => "Bots", "봇";
    orchestrator => "Orchestrator", "오케스트레이터";
    choose_a_folder => "Choose a folder", "폴더 선택";
    no_bots_yet => "Choose a folder to start your first bot.", "폴더를 골라 첫 봇을 시작하세요.";
    say_hello => "No messages yet", "아직 메시지가 없어요";
    one_needs_you => "One needs you", "확인할 일 1개";
    many_need_you(count) => "{count} need you", "확인할 일 {count}개";
    idle => "Idle", "대기";
    working => "Working", "일하는 중";
    needs_you => "Needs you", "확인 필요";
    done => "Done", "완료";
    has_a_problem => "Has a problem", "문제가 있어요";
    dormant => "Dormant", "쉬는 중";

    in_this_folder => "In this folder", "이 폴더에서";
    sessions => "Sessions", "세션";
    new_session => "New session", "새 세션";
    no_sessions_yet => "Your first message starts one.", "첫 메시지를 보내면 시작돼요.";
    session_options => "Session", "세션 관리";
    session_name => "Session name", "세션 이름";
    rename => "Rename", "이름 바꾸기";
    save_as_note => "Save as a note", "노트로 저장";
    delete_session => "Delete session", "세션 삭제";
    delete_for_good => "Delete for good; this cannot be undone", "영구 삭제 (되돌릴 수 없어요)";
    always_allowed_here => "Always allowed", "항상 허용한 것";
    stop_bot => "Stop this bot", "이 봇 정지";
    download => "Download", "내려받기";
    empty_folder => "This folder is empty.", "빈 폴더예요.";

    picker_title => "Choose a folder to work in with an agent", "에이전트와 함께 일할 폴더를 고르세요";
    folders => "Folders", "폴더";
    search_folders => "Search folders", "폴더 검색";
    expand => "Expand", "펼치기";
    collapse => "Collapse", "접기";
    more_folders(count) => "{count} more. Search to find them.", "{count}개가 더 있어요. 검색해 보세요.";
    role_inbox => "Inbox", "정리 대기";
    role_active => "Active", "활성";
    role_reference => "Reference", "참조";
    role_archive => "Archive", "보관";
    has_harness => "Harness", "하네스";
    already_active => "Bot", "봇";
    archived_warning => "This folder is archived. A bot here works on finished material.", "보관된 폴더예요. 여기서 시작하면 끝난 자료를 다루게 돼요.";
    nested_warning(other) => "This folder overlaps the bot {other}. Both can change the same files.",
        "{other} 봇과 폴더가 겹쳐요. 두 봇이 같은 파일을 바꿀 수 있어요.";
    start_here => "Start in this folder", "이 폴더에서 시작";
    new_folder => "New folder", "새 폴더";
    new_folder_in(parent) => "New folder in {parent}", "{parent} 안에 새 폴더";
    vault_root => "the vault", "볼트";
    folder_name => "Folder name", "폴더 이름";
    create_and_start => "Create and start", "만들고 시작";

    untrusted => "This folder has configuration that can run code. The bot works without it until you trust it.",
        "이 폴더에 코드를 실행할 수 있는 설정이 있어요. 신뢰하기 전까지는 그 설정 없이 일해요.";
    review => "Review", "확인하기";
    trust_title => "Trust this folder's configuration?", "이 폴더의 설정을 신뢰할까요?";
    trust_help => "These files can run commands on the host, or let the agent act without asking. Trust them only if you know where they came from. You are asked again when they change.",
        "이 파일들은 호스트에서 명령을 실행하거나, 에이전트가 묻지 않고 일하게 할 수 있어요. 출처를 알 때만 신뢰하세요. 내용이 바뀌면 다시 물어요.";
    keep_it_off => "Keep it off", "꺼 두기";
    trust => "Trust", "신뢰";
}
