catalogue! {
    databases_are_fine => "The databases are sound.", "데이터베이스에 문제가 없어요.";
    signed_in => "Signed in", "로그인됨";
    signed_out => "Signed out", "로그아웃됨";
    cannot_tell => "Cannot tell", "알 수 없음";
    sign_in_again(agent) => "{agent} is signed out. Sign in on the host, or under Settings, Agents.",
        "{agent} 로그인이 풀렸어요. 호스트에서, 또는 설정의 ‘에이전트’에서 로그인하세요.";
    bad_token => "That is not a token from “claude setup-token”, which begins with sk-ant-oat. An API key goes in config.toml.",
        "‘claude setup-token’이 주는 토큰(sk-ant-oat로 시작)이 아니에요. API 키는 config.toml에 적으세요.";
    program_failed(program, cause) => "{program} failed: {cause}", "{program} 실행에 실패했어요: {cause}";

    from_your_phone => "Use it from your phone", "폰에서 쓰기";
    address_help => "The host's address on your other devices.", "다른 기기에서 호스트에 닿는 주소예요.";
    also_in_settings => "This is also in Settings.", "설정에서도 할 수 있어요.";
    no_tailscale => "Install Tailscale on the host and on your phone. Or put any HTTPS reverse proxy in front of the host, and set public_url in config.toml.",
        "호스트와 폰에 Tailscale을 설치하세요. 또는 호스트 앞에 HTTPS 리버스 프록시를 두고 config.toml에 public_url을 적으세요.";
    tailscale_is_off => "Tailscale is installed on the host, and not connected. Sign in to it there.", "호스트에 Tailscale이 있지만 연결되어 있지 않아요. 호스트에서 로그인하세요.";
    tailscale_lacks_https => "Turn on MagicDNS and HTTPS certificates on the DNS page of Tailscale's admin console.",
        "Tailscale 관리 콘솔의 DNS 페이지에서 MagicDNS와 HTTPS 인증서를 켜세요.";
    tailscale_is_taken(name) => "Tailscale already serves something at {name}. Serve the host on another port with “tailscale serve --bg --https=8443”, and set public_url in config.toml.",
        "Tailscale이 이미 {name}에서 다른 것을 제공하고 있어요. ‘tailscale serve --bg --https=8443’으로 다른 포트를 쓰고 config.toml에 public_url을 적으세요.";
    tailscale_is_ready(url) => "Tailscale can serve the host at {url}, to your own devices only. That name appears in public certificate logs.",
        "Tailscale로 내 기기에서만 {url}에 접속하게 할 수 있어요. 이 이름은 공개 인증서 로그에 남아요.";
    publish_with_tailscale => "Serve with Tailscale", "Tailscale로 연결";
    type_the_code_in_the_app => "An installed app may ask to be paired again: type a new code inside it.", "설치한 앱이 다시 페어링을 요구하면 앱 안에서 새 코드를 입력하세요.";
    check_again => "Check again", "다시 확인";

    health => "Health", "상태 점검";
    health_help => "The same as “folderbot doctor”.", "‘folderbot doctor’와 같아요.";
    checks_failed(count) => "Failed checks: {count}", "실패한 점검: {count}개";
    host_is_not_running => "The host is not running, so the vault, HTTPS and pushes were not checked.", "호스트가 실행 중이 아니어서 볼트, HTTPS, 푸시는 점검하지 못했어요.";
    fix_host => "Start it with “folderbot serve”, or at each login with “folderbot service install”.",
        "‘folderbot serve’로 시작하거나, ‘folderbot service install’로 로그인할 때마다 시작하게 하세요.";
    config_is_fine => "config.toml can be read.", "config.toml에 문제가 없어요.";
    untested_version(agent, version, tested) => "{agent} is {version}; Folder Bot is tested with {tested}.", "{agent} 버전: {version}. Folder Bot은 {tested}에서 시험했어요.";
    fix_version(tested) => "It will usually work. If turns fail, install {tested}.", "대개는 잘 동작해요. 턴이 실패하면 {tested} 버전을 설치하세요.";
    does_not_run(agent) => "{agent} does not run.", "{agent}가 실행되지 않아요.";
    fix_does_not_run(command) => "Run “{command}” in a terminal on the host to see why. A service needs the same PATH: install it again.",
        "호스트 터미널에서 ‘{command}’ 명령을 실행해 원인을 보세요. 서비스에도 같은 PATH가 필요하니 다시 설치하세요.";
    or_sign_in_from_settings => "Or sign in from any device, under Settings, Agents.", "다른 기기에서는 설정의 ‘에이전트’에서 로그인할 수 있어요.";
    disk_free(size, path) => "{size} free at {path}", "{path}의 남은 공간: {size}";
    fix_disk => "Free some space. Work stops when the disk is full.", "공간을 비우세요. 디스크가 가득 차면 작업이 멈춰요.";
    fix_no_vault => "Open the app and choose a vault.", "앱을 열고 볼트를 고르세요.";
    fix_vault_access => "Mount the vault and make it writable. On a Mac, give folderbot Full Disk Access, again after each upgrade.",
        "볼트를 연결하고 쓸 수 있게 하세요. Mac에서는 folderbot에 전체 디스크 접근 권한을 주세요(업그레이드할 때마다 다시).";
    watcher_is_fine => "Changes in the vault are seen at once.", "볼트의 변경을 바로 알아채요.";
    watcher_is_polling => "The system has no file watches left, so changes are seen late.", "파일 감시 한도가 바닥나서 변경을 늦게 알아채요.";
    fix_watcher => "Raise fs.inotify.max_user_watches and max_user_instances with sysctl, and restart the host.",
        "sysctl로 fs.inotify.max_user_watches와 max_user_instances를 올리고 호스트를 다시 시작하세요.";
    no_public_url => "The host has no address for other devices.", "다른 기기에서 쓸 주소가 없어요.";
    not_https(url) => "{url} is not HTTPS, so a phone cannot install the app or get pushes.", "{url} 주소는 HTTPS가 아니어서 폰에서 앱 설치와 푸시를 쓸 수 없어요.";
    fix_public_url => "Serve it with Tailscale under Settings, or set public_url to the address of an HTTPS proxy.",
        "설정에서 Tailscale로 연결하거나, public_url에 HTTPS 프록시 주소를 적으세요.";
    reachable_at(url) => "The host answers at {url}", "{url}에서 호스트가 응답해요";
    another_server(url) => "Something else answers at {url}", "{url}에서 다른 서버가 응답해요";
    not_reachable_at(url, cause) => "The host does not answer at {url}: {cause}", "{url}에서 호스트가 응답하지 않아요: {cause}";
    fix_proxy => "Check that the proxy runs, has a public certificate, leads to the host's port and passes the Host header on.",
        "프록시가 실행 중인지, 공인 인증서가 있는지, 호스트의 포트로 연결되고 Host 헤더를 그대로 넘기는지 확인하세요.";
    no_push_devices => "No device gets pushes.", "푸시를 받는 기기가 없어요.";
    push_devices(count) => "Devices that get pushes: {count}", "푸시를 받는 기기: {count}대";
    fix_push => "On the device, turn pushes on under Settings, Notifications, and send a test.", "그 기기의 설정 ‘알림’에서 푸시를 켜고 시험 삼아 보내 보세요.";
    fix_mail => "Correct [mail] in config.toml, and send one from Settings, Notifications.", "config.toml의 [mail]을 고친 뒤 설정 ‘알림’에서 보내 보세요.";

    service_installed(file) => "The host now starts by itself: {file}", "이제 호스트가 저절로 시작돼요: {file}";
    service_removed => "The host no longer starts by itself.", "이제 호스트가 저절로 시작되지 않아요.";
    needs_a_login => "After a restart it runs once you have logged in at the Mac's screen.", "Mac을 재시동하면 화면에서 로그인한 뒤에 실행돼요.";
    needs_lingering => "To have it run while you are logged out, run “loginctl enable-linger”.", "로그아웃한 동안에도 실행하려면 ‘loginctl enable-linger’를 실행하세요.";
}
