catalogue! {
    notices => "Notices", "알림함";
    all_notices => "All", "전체";
    no_notices => "Nothing here.", "알림이 없어요.";
    mark_all_read => "Mark all read", "모두 읽음";
    turn_on_pushes => "Get pushes", "푸시 받기";
    quiet_for_an_hour => "Quiet for an hour", "한 시간 조용히";
    quiet_until(time) => "End quiet (until {time})", "조용히 끝내기 ({time}까지)";
    mute => "Mute", "알림 끄기";
    unmute => "Unmute", "알림 켜기";
    while_it_was_quiet(count) => "{count} notices while it was quiet", "조용한 동안 온 알림 {count}개";
    answer_not_sent => "Your answer did not reach the host. Tap to open the card.", "답이 호스트에 닿지 않았어요. 눌러서 카드를 여세요.";
    test_push_text => "Pushes reach this device.", "이 기기로 푸시가 잘 와요.";
    since_the_last_digest => "Since the last digest", "지난 요약 이후";

    at_a_glance => "At a glance", "한눈에 보기";
    all_quiet => "All is quiet.", "모두 조용해요.";
    and_more(name, count) => "{name} and {count} more", "{name} 외 {count}";
    finished_by(who) => "{who} finished.", "{who}: 일을 마쳤어요.";
    problem_with(who) => "{who} ran into a problem.", "{who}: 문제가 생겼어요.";
    at_work(who) => "At work: {who}.", "{who}: 일하는 중이에요.";
    waiting_on_you(who) => "Waiting for you: {who}.", "{who}: 답을 기다려요.";
    tell_the_orchestrator => "Tell the orchestrator…", "오케스트레이터에게 말하기…";
    more => "More", "더 보기";

    saved_copy(time) => "Saved copy from {time}. Messages and to-do changes go out when the host is back.",
        "{time}에 저장한 사본이에요. 메시지와 할 일 변경은 다시 연결되면 보내요.";
    no_saved_copy => "This device has no saved copy of this conversation.", "이 기기에는 이 대화의 사본이 없어요.";

    add_to_inbox => "Add to Inbox", "Inbox에 넣기";
    inbox_text => "A thought, a link, anything", "생각, 링크, 무엇이든";
    add => "Add", "넣기";
    added_to_inbox => "Added to the Inbox.", "Inbox에 넣었어요.";
    no_inbox => "The folder rules name no inbox. Add one under roles.", "폴더 규칙에 inbox가 없어요. roles 아래에 추가하세요.";

    unknown_push_service(host) => "{host} is not a known push service. To use it, add it to push_hosts in config.toml.",
        "{host} 주소는 알려진 푸시 서비스가 아니에요. 쓰려면 config.toml의 push_hosts에 추가하세요.";
    bad_push_keys => "The browser's push keys cannot be read. Turn pushes off and on again.", "브라우저의 푸시 키를 읽을 수 없어요. 푸시를 껐다가 다시 켜세요.";
    no_push => "Pushes are off on this device.", "이 기기는 푸시가 꺼져 있어요.";
    push_needs_https => "Pushes need an HTTPS address. See Host and connection.", "푸시에는 HTTPS 주소가 필요해요. ‘호스트와 연결’을 보세요.";
    push_needs_installing => "This browser has no pushes. On an iPhone or iPad, add the app to the Home Screen and open it there.",
        "이 브라우저에서는 푸시를 받을 수 없어요. iPhone과 iPad에서는 홈 화면에 추가한 앱에서 여세요.";
    push_is_blocked => "Notifications are not allowed. Allow them in this site's or app's settings.", "알림이 허용되지 않았어요. 이 사이트나 앱의 설정에서 허용하세요.";
    push_not_offered => "The browser's push service did not give a subscription. Notices still show while the app is open.",
        "브라우저의 푸시 서비스에 가입하지 못했어요. 앱이 열려 있는 동안에는 알림이 보여요.";
    push_accepted => "The last push was accepted", "마지막 푸시가 접수됐어요";
    push_failed(cause) => "The last push failed: {cause}", "마지막 푸시가 실패했어요: {cause}";
    no_mail => "No mail server is set up. Add a [mail] table to config.toml.", "메일 서버가 설정되어 있지 않아요. config.toml에 [mail]을 추가하세요.";
    mail_failed(cause) => "The digest could not be sent: {cause}", "요약 메일을 보내지 못했어요: {cause}";
    digest_goes_to(address) => "The digest goes to {address}.", "요약 메일은 {address} 주소로 가요.";
    digest_was_sent => "The digest was sent.", "요약 메일을 보냈어요.";
}
