catalogue! {
    always_on => "Always on", "항상 켜짐";
    settings => "Settings", "설정";
    search_settings => "Search settings", "설정 검색";
    general => "General", "일반";
    host_and_connection => "Host and connection", "호스트와 연결";
    agents => "Agents", "에이전트";
    harnesses => "Harnesses", "하네스";
    usage => "Usage", "사용량";
    display => "Display", "화면";
    notifications => "Notifications", "알림";
    security => "Security", "보안";
    on_this_device => "On this device.", "이 기기에만 적용돼요.";

    language => "Language", "언어";
    as_the_system => "As the system", "시스템 설정대로";
    install_the_app => "Install the app", "앱 설치";
    install_help => "Safari: Share, then Add to Home Screen or Add to Dock. Chrome: Install, in its menu.",
        "Safari에서는 공유 → 홈 화면에 추가(또는 Dock에 추가), Chrome에서는 메뉴의 설치를 고르세요.";
    glance_help => "All bots on one small page.", "모든 봇을 작은 화면 하나에 보여 줘요.";
    version => "Version", "버전";
    theme => "Theme", "테마";
    light => "Light", "밝게";
    dark => "Dark", "어둡게";
    character_size => "Character size", "캐릭터 크기";
    small => "Small", "작게";
    medium => "Medium", "보통";
    large => "Large", "크게";

    shortcuts => "Keyboard shortcuts", "단축키";
    nth_bot => "Go to a bot by its place", "n번째 봇으로 이동";
    previous_bot => "Previous bot", "이전 봇";
    next_bot => "Next bot", "다음 봇";
    toggle_list => "Show or hide the bots", "봇 목록 보이기·숨기기";
    toggle_panel => "Show or hide the panel", "패널 보이기·숨기기";
    toggle_files => "Show or hide the open files", "열린 파일 보이기·숨기기";

    swipes => "Swipes", "쓸어 넘기기";
    swipes_help => "On a touch screen. A swipe counts from a quarter of the row, and a far one from 45%.",
        "터치 화면에서 줄 너비의 25%를 넘기면 짧게, 45%를 넘기면 길게로 쳐요.";
    swipe_right => "Right", "오른쪽으로 짧게";
    swipe_far_right => "Far right", "오른쪽으로 길게";
    swipe_left => "Left", "왼쪽으로 짧게";
    swipe_far_left => "Far left", "왼쪽으로 길게";
    menu => "Menu", "메뉴";
    no_action => "Nothing", "없음";
    todo_title => "Title", "제목";
    todo_detail => "Detail", "설명";
    section => "Section", "섹션";
    no_section => "No section", "섹션 없음";

    pushes => "Pushes", "푸시";
    pushes_help => "To this device, also while the app is closed.", "앱이 닫혀 있어도 이 기기로 알려요.";
    pushes_are_on => "Pushes on", "푸시 켜짐";
    send_a_test => "Send a test", "시험 삼아 보내기";
    sound => "Sound", "소리";
    sound_help => "On this device, while the app is open.", "앱이 열려 있을 때 이 기기에서 울려요.";
    needs_you_help => "Approvals and questions pass every mute.", "승인 요청과 질문은 끌 수 없어요.";
    problems => "Problems", "문제";
    todos_for_you => "To-dos left for you", "봇이 남긴 할 일";
    routine_results => "Routine results", "루틴 결과";
    routine_results_help => "Together, when quiet hours end.", "조용한 시간이 끝날 때 모아서 알려요.";
    quiet_hours => "Quiet hours", "조용한 시간";
    quiet_hours_help => "In the host's time zone. What is still unread afterwards comes as one push.", "호스트의 시간대 기준이에요. 끝날 때까지 읽지 않은 것은 한 번에 알려요.";
    quiet_from => "Quiet from", "조용한 시간 시작";
    quiet_to => "Quiet until", "조용한 시간 끝";
    muted_bots => "Muted bots", "알림을 끈 봇";
    muted_bots_help => "Their notices are listed, and not announced.", "알림함에는 남지만 따로 알리지 않아요.";
    mail_digest => "Mail digest", "요약 메일";
    digest_help => "Daily, when quiet hours end, if there is news.", "새 소식이 있으면 매일 조용한 시간이 끝날 때 보내요.";

    devices_help => "Unpairing ends a device's access and pushes at once, and clears its saved copies when it next connects.",
        "연결을 해제하면 접근과 푸시가 바로 끊기고, 저장된 사본은 다음 접속 때 지워져요.";
    this_device => "This device", "이 기기";

    accounts => "Logins and connectors", "로그인과 커넥터";
    accounts_help => "Checked every 30 minutes, and whenever a login is refused.", "30분마다, 그리고 로그인이 거부될 때마다 확인해요.";
    no_agents => "Neither Claude Code nor Codex is installed on the host.", "호스트에 Claude Code도 Codex도 설치되어 있지 않아요.";
    connectors => "Connectors, as configured", "설정에 있는 커넥터";
    sign_in => "Sign in", "로그인";
    long_lived_token => "Long-lived token", "장기 토큰";
    token_help => "To sign in from here, run “claude setup-token” on any computer and paste its token.",
        "여기서 로그인하려면 아무 컴퓨터에서나 ‘claude setup-token’을 실행해 나온 토큰을 붙여 넣으세요.";
    token_is_stored => "A token is stored, and is never shown again.", "토큰이 저장되어 있어요. 다시 보여 주지 않아요.";
    remove_token => "Remove", "지우기";
    sign_in_with_a_code => "Sign in with a code", "코드로 로그인";
    open_and_type_the_code => "Open this address and type the code, within 15 minutes.", "15분 안에 이 주소를 열고 코드를 입력하세요.";
    skills_help => "Those that every bot has.", "모든 봇이 함께 쓰는 스킬이에요.";
    no_skills => "None yet.", "아직 없어요.";
    harnesses_help => "Each bot's instructions and skills. Edit them in its panel.", "봇마다의 지침과 스킬이에요. 고치는 곳은 그 봇의 패널이에요.";
    harness_counts(instructions, skills) => "Instructions: {instructions} · Skills: {skills}", "지침 {instructions} · 스킬 {skills}";

    tokens => "Tokens", "토큰";
    usage_help => "What the bots have used. Cached input counts a tenth.", "봇이 쓴 양이에요. 캐시된 입력은 10분의 1로 세요.";
    tokens_by_day => "Tokens by day", "날짜별 토큰";
    peak_day(count) => "peak {count}", "최대 {count}";
    today => "Today", "오늘";
    last_days(count) => "{count} days", "{count}일";
    nothing_used => "Nothing was used in the last 30 days.", "지난 30일 동안 쓴 것이 없어요.";
    tokens_today(count) => "{count} tokens today", "오늘 {count} 토큰";
    window_of_hours(hours, percent) => "{percent}% of {hours} hours", "{hours}시간 한도의 {percent}%";
    window_of_days(days, percent) => "{percent}% of {days} days", "{days}일 한도의 {percent}%";
    budget => "Your budget", "내 예산";
    budget_help => "Shows what is left each day. It stops nothing.", "날마다 남은 양을 보여 줘요. 작업을 멈추지는 않아요.";
    tokens_a_day => "Tokens a day, such as 2M", "하루 토큰(예: 200만)";
    budget_left(count) => "{count} left of your budget", "예산 {count} 남음";
    over_budget => "over your budget", "예산 초과";
    not_a_count => "Type a number of tokens, such as 500k or 2M.", "토큰 수를 입력하세요. 예: 50만, 2M";
}
