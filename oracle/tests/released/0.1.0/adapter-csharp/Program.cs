using Oracle;

Protocol.Serve(new MyPort());
