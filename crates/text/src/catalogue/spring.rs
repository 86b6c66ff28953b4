catalogue! {
    no_build_file(path) => "{path} has no Gradle or Maven build file.", "{path}에 Gradle이나 Maven 빌드 파일이 없어요.";
    no_layers => "No layers found, so the architecture was not checked. Name them under `layers` in .spring-workflow/profile.yml.",
        "레이어를 찾지 못해서 아키텍처를 검사하지 못했어요. .spring-workflow/profile.yml의 `layers`에 적어 주세요.";
    layer_uses(own, other, name) => "The {own} layer must not use the {other} layer: {name}", "{own} 레이어는 {other} 레이어를 쓸 수 없어요: {name}";
    module_uses(own, other) => "Module {own} must not depend on {other}.", "{own} 모듈은 {other} 모듈에 의존할 수 없어요.";
    skips_use_case(holder, port) => "{holder} holds the outbound port {port}. Go through a use case.", "{holder}에 아웃바운드 포트 {port} 주입이 있어요. 유스케이스를 거치세요.";
    adapter_holds_port(holder, port) => "The adapter {holder} holds the port {port}. Combine ports in a use case.", "어댑터 {holder}에 포트 {port} 주입이 있어요. 포트는 유스케이스에서 조합하세요.";
    controller_has_transaction(name) => "{name} has @Transactional. A transaction belongs to a use case.", "{name}에 @Transactional이 있어요. 트랜잭션은 유스케이스에 두세요.";
    no_autowired => "Inject through the constructor, without @Autowired.", "@Autowired 없이 생성자로 주입하세요.";
    no_lombok_data => "@Data makes every field writable. Use a record or @Getter.", "@Data는 모든 필드를 바꿀 수 있게 해요. record나 @Getter를 쓰세요.";
    no_wildcard(package) => "Import by name, and not {package}.*", "{package}.* 대신 이름을 하나씩 import하세요.";
    no_entity_setter(name) => "The entity {name} has @Setter. Give each change a method.", "엔티티 {name}에 @Setter가 있어요. 변경마다 메서드를 만드세요.";
    not_fully_parsed => "This line could not be parsed, so something here may have been missed.", "이 줄을 해석하지 못해서 놓친 것이 있을 수 있어요.";
    lacks_suffix(name, suffix) => "{name} should end in {suffix}.", "{name} 이름은 {suffix} 접미사로 끝나야 해요.";
    lacks_custom_impl(name) => "{name} has no class {name}Impl.", "{name}의 구현 클래스 {name}Impl이 없어요.";
    generated_code_changed => "Generated code has changed. Unless its generator did that, the change will be lost.", "생성된 코드가 바뀌었어요. 생성기가 바꾼 것이 아니라면 이 변경은 사라져요.";
    lacks_dynamic_update(name) => "The entity {name} lacks @DynamicUpdate.", "엔티티 {name}에 @DynamicUpdate가 없어요.";
    entity_in_core(name) => "The entity {name} is in the core. Keep the model and its entity apart.", "엔티티 {name} 클래스가 코어에 있어요. 모델과 엔티티를 분리하세요.";
    loads_eagerly(field) => "{field} is loaded eagerly. Set fetch to LAZY.", "{field} 필드가 즉시 로딩돼요. fetch를 LAZY로 하세요.";
    cascades_to_parent(field) => "Deleting this entity would delete {field}, which others share.", "이 엔티티를 지우면 다른 곳에서도 쓰는 {field}까지 지워져요.";
    tests_are_flat => "This project's tests are flat, without @Nested.", "이 프로젝트의 테스트는 @Nested 없이 작성해요.";
    test_name_too_long(bytes, limit) => "This test's name has {bytes} bytes; the limit is {limit}.", "테스트 이름이 {bytes}바이트예요. 한도는 {limit}바이트예요.";
    asserts_nothing(name) => "The test {name} asserts nothing.", "{name} 테스트에 검증이 없어요.";
    odd_branch(name, prefixes) => "The branch {name} should begin with one of: {prefixes}", "{name} 브랜치는 다음 중 하나로 시작해야 해요: {prefixes}";
    odd_commit(subject, example) => "The latest commit, “{subject}”, should read like “{example}”.", "마지막 커밋 ‘{subject}’의 제목은 ‘{example}’ 형식이어야 해요.";
    port_has_no_adapter(port) => "No adapter implements the port {port}.", "{port} 포트를 구현하는 어댑터가 없어요.";
    use_case_unreached(case, method) => "Nothing calls {case}.{method}.", "{case}.{method} 메서드를 호출하는 곳이 없어요.";
    model_has_no_entity(model) => "A port stores {model}, but it has no JPA entity.", "포트가 {model} 모델을 저장하는데 JPA 엔티티가 없어요.";
    dto_lacks(dto, model, fields) => "{dto} lacks required fields of {model}: {fields}", "{dto}에 {model}의 필수 필드가 없어요: {fields}";
    should_end_in(mark, suffix) => "The name of a @{mark} class ends in {suffix}.", "@{mark} 클래스의 이름은 {suffix} 접미사로 끝나야 해요.";
    should_extend(mark, parent) => "A @{mark} class extends {parent}.", "@{mark} 클래스는 {parent} 타입을 상속해야 해요.";
    should_have(mark, other) => "A @{mark} class has @{other}.", "@{mark} 클래스에는 @{other} 애너테이션이 있어야 해요.";

    plan_outside(path) => "{path} is not a plain path inside the project.", "{path} 경로는 프로젝트 안의 경로가 아니에요.";
    plan_twice(path) => "{path} is listed twice.", "{path} 파일이 두 번 적혀 있어요.";
    plan_exists(path) => "{path} already exists, so it cannot be created.", "{path} 파일이 이미 있어서 새로 만들 수 없어요.";
    plan_no_file(path) => "{path} does not exist.", "{path} 파일이 없어요.";
    plan_name_taken(path, other) => "{path} has the same class name as {other}.", "{path}의 클래스 이름이 {other}에 이미 있어요.";
    plan_no_class(path, name) => "{path} needs {name}, which is neither in the project nor in the plan.", "{path}에 필요한 {name} 클래스가 프로젝트에도 계획에도 없어요.";
    plan_wrong_way(path, name) => "{path} would use {name}, against the direction of the layers.", "{path}에서 {name} 클래스를 쓰면 레이어의 의존 방향에 어긋나요.";
    plan_cycle(way) => "These would depend on each other: {way}", "순환 의존이 생겨요: {way}";

    program_missing(name) => "`{name}` is not installed", "`{name}` 프로그램이 없어요";
    tool_not_run(tool, reason) => "{tool}: not run ({reason})", "{tool}: 실행하지 않음 ({reason})";
    tool_took_too_long(minutes) => "it took more than {minutes} minutes", "{minutes}분을 넘겼어요";
    tool_failed(command) => "`{command}` failed.", "`{command}` 명령이 실패했어요.";
    tools_need_trust => "the folder is not trusted", "신뢰하지 않은 폴더예요";
    tools_need_flag => "pass --trust to run the project's tools", "프로젝트의 도구를 실행하려면 --trust를 붙이세요";
    tools_declined => "it was not allowed", "허용하지 않았어요";
    verified(tier, files, errors, warnings) => "{tier} · files: {files} · errors: {errors} · warnings: {warnings}", "{tier} · 파일 {files}개 · 오류 {errors}개 · 경고 {warnings}개";
    has_violations => "The code breaks its rules.", "규칙을 어긴 코드가 있어요.";
    no_patterns => "There is no pattern that is not a rule yet.", "새로 규칙으로 만들 패턴이 없어요.";
    rules_previewed => "Nothing was written. Keep these with --apply.", "아무것도 쓰지 않았어요. --apply를 붙이면 저장해요.";
    rule_finds_today => "Would report today:", "지금 걸리는 곳:";
    secret_in_edit => "This edit holds what looks like a secret. Read it from the environment instead.", "이 수정에 비밀 값으로 보이는 것이 있어요. 환경 변수에서 읽도록 하세요.";

    help_spring => "Check a hexagonal Spring project in Kotlin or Java", "Kotlin/Java 헥사고날 Spring 프로젝트를 검사합니다";
    help_spring_discover => "Print its profile, and keep that in .spring-workflow", "프로파일을 출력하고 .spring-workflow에 저장합니다";
    help_spring_refresh => "Learn its house style again, though no build file has changed", "빌드 파일이 그대로여도 코드 스타일을 다시 학습합니다";
    help_spring_verify => "Report where it breaks its rules", "규칙을 어긴 곳을 보고합니다";
    help_spring_changed => "Only files that are not committed, untracked ones included", "커밋하지 않은 파일만 검사합니다. 추적하지 않는 파일도 포함합니다";
    help_spring_trust => "Also run its own tools, which runs its code", "프로젝트의 도구도 실행합니다. 프로젝트의 코드가 실행됩니다";
    help_spring_sarif => "Print SARIF", "SARIF로 출력합니다";
    help_spring_rules => "Preview its learned patterns as ast-grep rules", "학습한 패턴을 ast-grep 규칙으로 미리 봅니다";
    help_spring_apply => "Keep them, so that verify checks them", "규칙을 저장해서 verify가 검사하게 합니다";
    help_spring_hooks => "Add edit-time hooks: lint, secret guard and test quality", "수정 시점 훅을 추가합니다: 린트, 비밀 값 차단, 테스트 품질";
}
