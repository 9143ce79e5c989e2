# Messages about a scene file, translated by a model. Their English is in each `cause!` of the code.
# Keys, headers and numbers stay as a file spells them.

cause-error = ошибка
cause-warning = предупреждение
cause-line = { $file }, строка { $line }
cause-then = { $subject }: { $detail }
cause-both = { $first }; { $second }
cause-sentences = { $first } { $second }
cause-nearest = Может быть, "{ $best }"?
cause-choices = Выберите из: { $all }.

## The file

cause-unreadable = не удаётся прочитать
cause-folder = это папка. Укажите файл в ней.
cause-denied = нет прав доступа.
cause-bad-name = у файла не может быть такого имени.
cause-no-file = нет ни такого файла, ни такой встроенной сцены.
cause-added-txt = Есть "{ $name }": Блокнот добавляет .txt, а Windows это скрывает. Откройте этот файл или переименуйте его.
cause-encoding = это не текст в UTF-8 или UTF-16. Сохраните файл в UTF-8.
cause-empty = файл пуст или содержит только комментарии, поэтому арена пуста. Сохранён ли он?
cause-newer-format = формат { $newer } создан более новой версией Rebond; эта читает форматы до { $known } включительно
cause-format = нужно число { $known } без кавычек, либо уберите этот ключ

## Limits

cause-file-size = файл больше предела в { $limit } МиБ
cause-tokens = ключи и значения файла вместе со знаками и пробелами этого списка превышают предел в { $limit } лексем
cause-keys = в одной таблице больше { $limit } ключей, а в сцене так не бывает. Это точно файл сцены?
cause-bodies = с таким count в сцене больше { $limit } тел
cause-memory = сцена превышает предел памяти в { $limit } долей. Тело роя занимает 1, а [[ball]] — 2; колесо или гусеница — вдвое больше
cause-swarms = в сцене получается больше { $limit } роёв
cause-segments = с этими точками в сцене больше { $limit } отрезков стен
cause-long-label = длиннее { $limit } знаков
cause-entered = нужно по одному числу на ячейку. Уберите ключ, чтобы начать с нуля.
cause-line-fit = тела не помещаются в один ряд. Уменьшите их число или размер либо расширьте арену.
cause-needs-lesson = нужна таблица [lesson]
cause-predictions = в уроке получается больше { $limit } вопросов
cause-choice-count = нужно от 2 до { $limit } вариантов ответа
cause-answer = нужен номер одного из вариантов (choices), считая с 1. Если ответ — число, укажите вместо этого measure.
cause-unknown-body = ни у одного [[ball]] нет имени «{ $name }». { $advice }
cause-missing-part = ключ { $key } относится к тому, чего в сцене нет: { $part }
cause-no-counter = в сцене нет ни одного [[counter]], поэтому строк нет
cause-zones = в сцене получается больше { $limit } источников, зон, счётчиков, надписей, порталов и переключателей
cause-no-room = для мяча здесь нет места. Передвиньте его или уменьшите radius или box.
cause-displaced = больше { $limit } мячей лежат поверх других. Дайте каждому своё место или используйте [[swarm]].
cause-swarm-fit = рой (тел: { $count }) не помещается в свою область. Уменьшите count или radius либо расширьте region.

## Typing mistakes

cause-write = { $mistake }. Напишите { $right }
cause-needless-quotes = кавычки здесь не нужны
cause-dash = "{ $dash }" — это не минус с клавиатуры, "-"
cause-percent = проценты пишутся в кавычках
cause-unit = число пишется без единицы вроде "{ $unit }": всё задаётся в метрах, килограммах, секундах и градусах
cause-arithmetic = дробь или формула не вычисляется: укажите результат
cause-thousands = тысячи пишутся без разделителя
cause-either-mark = запятая может означать { $decimal } или { $thousands }: дробная часть отделяется точкой, а тысячи ничем
cause-bare-point = с обеих сторон точки нужна цифра
cause-leading-zero = число пишется без нуля в начале
cause-sign-gap = после знака пробел не нужен
cause-decimal-comma = дробная часть отделяется точкой, а не запятой
cause-brackets = список пишется в квадратных скобках
cause-separator = между элементами списка ставится одна запятая
cause-list-twice = таблиц { $name } несколько, поэтому каждой нужны двойные скобки. Напишите [[{ $name }]]
cause-table-twice = таблица { $name } задана дважды. Соберите все её ключи под одним [{ $name }]
cause-key-twice = ключ { $name } задан дважды в одной таблице. Оставьте один или начните следующую таблицу с заголовка, например [[ball]]
cause-fence = удалите строки с обратными апострофами вокруг сцены.
cause-rich-text = это форматированный текст. Сохраните файл как обычный текст.
cause-line-ends = строка оканчивается одним CR. Сохраните файл с LF или CRLF.
cause-comment = комментарий начинается с #
cause-invisible = в этой строке есть неразрывный пробел или другой невидимый символ ({ $code })
cause-header = заголовок — это одно имя в скобках на отдельной строке
cause-stray-line = строка — это ключ = значение, [заголовок] или комментарий, который начинается с #
cause-key = ключ — это одно слово без пробелов и знаков
cause-not-latin = ключи — это английские слова из простых латинских букв, а "{ $letter }" в "{ $key }" к ним не относится.
cause-equals = между ключом и значением ставится один знак =
cause-one-key = каждый ключ пишется на отдельной строке.
cause-no-value = после знака = в той же строке должно стоять значение.
cause-quotes = текст пишется в прямых кавычках
cause-curly = { $quote } — это не прямая кавычка
cause-inner-quote = кавычка внутри текста завершает его раньше времени
cause-backslash = в двойных кавычках обратная косая черта пишется дважды
cause-left-open = открытая здесь скобка или кавычка не закрыта
cause-stray-mark = знак "{ $mark }" после значения лишний
cause-boolean = переключатель — это true или false
cause-nesting = списки или таблицы вложены слишком глубоко.
cause-no-kind = "{ $near }" — не число, не true, не false и не текст в кавычках.
cause-syntax = нарушен синтаксис TOML около "{ $near }"
cause-point-for-thousands = { $written } читается как { $read }, потому что точка отделяет дробную часть. Если это тысячи, напишите { $meant }
cause-comma-for-decimals = запись [{ $x },{ $y }] читается как два числа, { $x } и { $y }. Если так и задумано, поставьте пробел после запятой. Дробная часть отделяется точкой, например { $meant }

## Keys and tables

cause-unknown-key = ключ "{ $key }" здесь неизвестен. { $advice }
cause-home = Его место под { $header }.
cause-home-top = Его место в начале файла, перед всеми таблицами.
cause-home-body = Его место под [[ball]] или [[swarm]].
cause-required = нужен ключ { $key }, например { $key } = { $example }
cause-rivals = не сочетается с { $key }. Оставьте одно из двух.
cause-one-table = нужна одна таблица с заголовком [{ $name }]
cause-many-tables = каждой такой таблице нужен заголовок [[{ $name }]], в двойных скобках
cause-set-key = укажите ключ в этой таблице, например ball.0.mass
cause-set-index = в сцене нет такого { $name }; счёт идёт с 0

## Values

cause-a-date = дата
cause-a-list = список
cause-a-table = таблица
cause-out-of-range = { $number } вне допустимых пределов: укажите число от { $least } до { $most }
cause-not-a-number = нужно число от { $least } до { $most }, а не { $value }
cause-not-whole = нужно целое число от 0 до { $most }, а не { $value }
cause-not-a-k = { $value } — не K от 0 до 10 (или от "0%" до "1000%")
cause-percent-example = { $cause }. Для { $meant } % напишите { $k } или "{ $meant }%", с точкой и без запятой.
cause-count = нужно { $needed } числа, { $form }, а указано { $count }
cause-not-text = нужен текст в кавычках, а не { $value }
cause-unknown-word = неизвестное значение: { $value }. { $advice }
cause-not-a-color = нужен цвет вида "#ff8fa3", а не { $value }
cause-not-a-list = нужен список в квадратных скобках, например { $example }, а не { $value }
cause-item-form = каждый элемент должен иметь вид { $form }
cause-ids-rise = нужно { $next_id } или больше, так как id в файле возрастают
cause-box-spin = ящик никогда не вращается, поэтому inertia и spin на него не действуют
cause-needs-inertia = spin не действует без инерции, например inertia = "disc"
cause-in-braces = пишется в фигурных скобках, например { $key } = { $example }
cause-rope-length = мяч в { $distance } м от точки подвеса, а длина { $length } этого не позволяет. Передвиньте мяч или уберите length.
cause-needs-wheel = нужен look = "wheel" или "track"
cause-outside = точка { $position } лежит вне арены, где x идёт от -{ $x } до { $x }, а y от -{ $y } до { $y } м
cause-region-outside = выходит за пределы арены, [-{ $x }, -{ $y }, { $x }, { $y }]
cause-region-order = нужно [слева, снизу, справа, сверху], сначала меньшие значения
cause-needs-shape = нужны points = [[x, y], [x, y]] либо center и radius
cause-needs-motion = нужна подвижная стена, со slide = [x, y] или spin = 30
cause-two-points = нужны хотя бы две разные точки, например [[-1, 0], [1, 0]]
cause-empty-arc = дуга начинается и кончается на одном угле. Для целой окружности уберите этот ключ.
cause-speed-cut = скорость { $speed } м/с снижена до world.max_speed, то есть до { $limit }
cause-file-fit = в файл размером { $limit } МиБ не помещается столько тел: { $bodies }
cause-attachments = в файле нельзя хранить эти компоненты: { $components }. Чтобы опустить их, вызовите Scene::without_attachments.
cause-missing-rows = отскоков без строки, так как на их шагах их было слишком много: { $missing }

## Lessons and levels

cause-lesson-in-game = не показывается, так как [{ $game }] делает сцену игрой. Чтобы открыть урок, уберите [{ $game }].
cause-needs-level = нужна таблица [level]
cause-needs-ball = нужен [[ball]], от которого стартует призрак
cause-needed = нужно 1 или больше, иначе уровень выигрывается сам собой
cause-smaller-first = нужно [минимум, максимум], сначала меньшее
cause-shot-and-walls = не сочетается с walls: и то и другое задаётся перетаскиванием. Оставьте одно из двух.
cause-time-order = должны идти по порядку времени
cause-no-solution = у уровня нет [solution]. Выиграйте его из песочницы, чтобы записать решение.
cause-forbidden = solution.{ $key } выходит за рамки того, что [level] разрешает игроку
cause-lost = его решение не выигрывает
cause-lost-bodies = потеряно слишком много тел
cause-lost-way = колесо приходит, вращаясь не в ту сторону
cause-lost-stopped = всё останавливается, не дойдя до финиша
cause-lost-time = время истекает
cause-no-length = не имеет длины: оба конца — одна точка
cause-two-ends = нужны два конца, например { $example }
cause-limits = это градусы от нарисованного положения стены, поэтому первое число не больше 0, а второе не меньше 0, например [-20, 20]
cause-no-name = пусто. Дайте переключателю имя.
cause-needs-gate = нужны ворота: opens_at, closes_at или opened_by
cause-gate-times = ворота открылись бы и закрылись в один миг. Задайте opens_at и closes_at разное время.
cause-gate-period = должно быть больше, чем секунд между открытием и закрытием
cause-no-switch = ни у одного [[switch]] нет name = "{ $name }"
cause-long-name = «{ $name }» длиннее { $limit } символов
cause-no-marbles = у «{ $name }» нет ни одного шарика. Укажите 1 или больше.
cause-few-racers = для гонки нужно не меньше 2 участников, а здесь { $count }
cause-many-racers = участников больше предела в { $limit }
cause-long-list = это слишком длинно для списка имён
cause-changed-k = каждое K должно быть от 0 до 10
cause-nobody-to-follow = нет мяча с именем «{ $name }», и камере не за кем следить
cause-finish-outside = финиш лежит вне арены, и до него никому не добраться
cause-start-fit = здесь нет места для шариков ({ $count }). Увеличьте старт; он должен быть внутри арены и вне стен.
cause-no-course = это не трасса: нужна таблица [race] с ключами start и finish
cause-no-names = здесь нет имён. Укажите список: --names ФАЙЛ.
cause-new-seed = жребий: { $seed }
cause-altered = в этой гонке K меняется, как указано в restitution_changes
cause-unfinished = через { $seconds } с застряло: { $stuck }, потеряно: { $lost }. Места даны по пройденному пути; самый дальний остался в точке { $place }.
