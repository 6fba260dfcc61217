import Configuration
import Dispatch
import Glibc
import Platform
import Tags

let arguments = Array(CommandLine.arguments.dropFirst())
if arguments == [TagHelper.argument] { TagHelper.run() }

do {
    let environment = Process.environment
    switch try Invocation(arguments: arguments, environment: environment) {
    case .print(let text):
        print(text)
    case .serve(let settings):
        let launch = try Launch(settings, environment: environment)
        Task { @EventLoop in
            do {
                try await Application(launch).run()
                Process.exit(EXIT_SUCCESS)
            } catch {
                launch.cleanUp()
                Process.fail(error)
            }
        }
        dispatchMain()
    }
} catch {
    Process.fail(error)
}
