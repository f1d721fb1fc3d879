"""swtpm on a Unix socket in a folder of its own."""

import contextlib
import socket
import socketserver
import struct
import subprocess
import threading
import time

GET_CAPABILITY, CHANGE_AUTH, DEFINE, INCREMENT, READ = 0x17A, 0x129, 0x12A, 0x134, 0x14E
WRITE = 0x137
HANDLES, FIRST_NV_INDEX, OWNER, PASSWORD_SESSION = 1, 0x01000000, 0x40000001, 0x40000009


class Tpm:
    def __init__(self, folder):
        self.memory = folder / "tpm2-00.permall"
        self.socket = folder / "socket"
        self.address = f"swtpm:path={self.socket}"
        self.process = None

    def start(self, flags="not-need-init,startup-clear"):
        control = self.socket.with_suffix(".ctrl")
        for stale in (self.socket, control):
            stale.unlink(missing_ok=True)
        command = ["swtpm", "socket", "--tpm2", "--tpmstate", f"dir={self.socket.parent}"]
        command += ["--server", f"type=unixio,path={self.socket}"]
        command += ["--ctrl", f"type=unixio,path={control}", "--flags", flags]
        self.process = subprocess.Popen(command)
        while True:
            assert self.process.poll() is None
            try:
                self.exchange(struct.pack(">HII", 0x8001, 10, 0))
                return
            except (FileNotFoundError, ConnectionRefusedError):
                time.sleep(0.01)

    def stop(self):
        """As a power cut would."""
        self.process.kill()
        self.process.wait()

    def exchange(self, command):
        with socket.socket(socket.AF_UNIX) as connection:
            connection.connect(str(self.socket))
            connection.sendall(command)
            return connection.recv(4096)

    def run(self, tag, code, body):
        response = self.exchange(struct.pack(">HII", tag, 10 + len(body), code) + body)
        assert response[6:10] == bytes(4), response.hex()
        return response[10:]

    def nv_indexes(self):
        answer = self.run(0x8001, GET_CAPABILITY, struct.pack(">III", HANDLES, FIRST_NV_INDEX, 100))
        return [handle for (handle,) in struct.iter_unpack(">I", answer[9:])]

    def set_owner_password(self, password):
        session = struct.pack(">IIIHBH", OWNER, 9, PASSWORD_SESSION, 0, 0, 0)
        self.run(0x8002, CHANGE_AUTH, session + struct.pack(">H", len(password)) + password)

    def anchor(self, handle, password, end):
        """Makes a state's two NV indexes at any handle, and returns the count."""

        def sized(data):
            return struct.pack(">H", len(data)) + data

        def command(code, handles, secret, parameters=b""):
            session = struct.pack(">IHB", PASSWORD_SESSION, 0, 0) + sized(secret)
            head = struct.pack(f">{len(handles)}II", *handles, len(session))
            return self.run(0x8002, code, head + session + parameters)

        by_password, counter, sha256 = 0x02040004, 0x10, 0xB
        for index, attributes in ((handle, by_password | counter), (handle + 1, by_password)):
            public = struct.pack(">IHIHH", index, sha256, attributes, 0, 8)
            command(DEFINE, [OWNER], b"", sized(password) + sized(public))
        command(WRITE, [handle + 1] * 2, password, sized(end.to_bytes(8, "big")) + bytes(2))
        command(INCREMENT, [handle] * 2, password)
        answer = command(READ, [handle] * 2, password, struct.pack(">HH", 8, 0))
        return int.from_bytes(answer[6:14], "big")

    @contextlib.contextmanager
    def relay(self, script):
        """The address of a go-between. For a command's code, `script` lists the next response codes
        to give in the TPM's place. None passes the command on, and "lost" then drops the answer."""
        tpm, path = self, self.socket.with_name("relay")

        class Handler(socketserver.BaseRequestHandler):
            def handle(self):
                if command := self.request.recv(4096):
                    step = (script.get(int.from_bytes(command[6:10], "big")) or [None]).pop(0)
                    if isinstance(step, int):
                        self.request.sendall(struct.pack(">HII", 0x8001, 10, step))
                    elif (answer := tpm.exchange(command)) and step is None:
                        self.request.sendall(answer)

        path.with_suffix(".ctrl").symlink_to(self.socket.with_suffix(".ctrl"))
        with socketserver.UnixStreamServer(str(path), Handler) as server:
            thread = threading.Thread(target=server.serve_forever, args=[0.01])
            thread.start()
            try:
                yield f"swtpm:path={path}"
            finally:
                server.shutdown()
                thread.join()
